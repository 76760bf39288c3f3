package io.tailrace.agent.simulation;

import io.tailrace.agent.host.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Time, chance and the choice of who runs next, all from one seed and on one thread. */
final class World implements Clock {
  private static final long START_EPOCH_MILLIS = 1_800_000_000_000L;
  private static final int STEPS_PER_MILLISECOND = 20;

  /** Something that runs when it is due, and returns its next pause; a negative one ends it. */
  static final class Actor {
    private final LongSupplier step;
    private final Process process;
    private final boolean blocks;
    private long due;
    private boolean running;
    private boolean woken;

    private Actor(Process process, boolean blocks, long due, LongSupplier step) {
      this.process = process;
      this.blocks = blocks;
      this.due = due;
      this.step = step;
    }

    void wake() {
      due = Long.MIN_VALUE;
      woken = true;
    }
  }

  final SplittableRandom random;
  private final List<Actor> actors = new ArrayList<>();
  private final List<Actor> ready = new ArrayList<>();
  private long now;
  private long steps;
  private boolean preempting;

  World(long seed) {
    random = new SplittableRandom(seed);
  }

  @Override
  public long epochMillis() {
    return START_EPOCH_MILLIS + now;
  }

  @Override
  public long tickMillis() {
    return now;
  }

  long steps() {
    return steps;
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Mostly short and now and then long, up to {@code most}. */
  long duration(long most) {
    return (long) Math.pow(most, random.nextDouble());
  }

  /**
   * @param process null for the surroundings
   * @param blocks whether its steps may wait for other actors
   */
  Actor spawn(Process process, boolean blocks, long delay, LongSupplier step) {
    Actor actor = new Actor(process, blocks, now + delay, step);
    actors.add(actor);
    return actor;
  }

  void after(long delay, Process process, Runnable action) {
    spawn(
        process,
        false,
        delay,
        () -> {
          action.run();
          return -1;
        });
  }

  boolean runUntil(BooleanSupplier condition, long timeoutMillis) {
    long deadline = now + timeoutMillis;
    while (!condition.getAsBoolean()) {
      if (now >= deadline) {
        return false;
      }
      long next = collectReady();
      if (ready.isEmpty()) {
        now = Math.min(next, deadline);
      } else {
        run(pick(ready));
      }
    }
    return true;
  }

  /** Lets others run in the middle of an actor's step, as threads would. */
  void preempt() {
    if (preempting) {
      return;
    }
    preempting = true;
    try {
      for (int turns = random.nextInt(1, 12); turns > 0; turns--) {
        collectReady();
        if (ready.isEmpty()) {
          now++;
        } else {
          run(pick(ready));
        }
      }
    } finally {
      preempting = false;
    }
  }

  /** Returns when the next actor that is not ready yet will be. */
  private long collectReady() {
    ready.clear();
    actors.removeIf(actor -> actor.process != null && actor.process.isDead());
    long next = Long.MAX_VALUE;
    for (Actor actor : actors) {
      if (actor.running || (preempting && actor.blocks)) {
        continue;
      }
      long due = actor.process == null ? actor.due : Math.max(actor.due, actor.process.pausedUntil);
      if (due <= now) {
        ready.add(actor);
      } else {
        next = Math.min(next, due);
      }
    }
    return next;
  }

  private void run(Actor actor) {
    if (++steps % STEPS_PER_MILLISECOND == 0) {
      now++;
    }
    actor.running = true;
    actor.woken = false;
    try {
      long pause = actor.step.getAsLong();
      if (pause < 0) {
        actors.remove(actor);
      } else if (!actor.woken) {
        actor.due = now + Math.min(pause, Integer.MAX_VALUE);
      }
    } catch (Process.Died died) {
      actors.remove(actor);
    } finally {
      actor.running = false;
    }
  }
}
