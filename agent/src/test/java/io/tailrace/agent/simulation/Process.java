package io.tailrace.agent.simulation;

import io.tailrace.agent.host.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** One life of an agent. It can die at any call to its disk, its network or its store. */
final class Process implements Scheduler {
  /** Unwinds a dead process's stack; nothing in the product catches it. */
  static final class Died extends Error {
    Died() {
      super(null, null, false, false);
    }
  }

  /** Kinds of call, each a part of the one before. */
  enum Call {
    ANY,
    SYNC,
    FOLDER_SYNC
  }

  private static final double PREEMPTION_CHANCE = 0.03;

  long pausedUntil = Long.MIN_VALUE;
  private final World world;
  private final List<Runnable> atDeath = new ArrayList<>();
  private boolean dead;
  private Runnable doom;
  private Call doomedAt;
  private int callsToLive;

  Process(World world) {
    this.world = world;
  }

  boolean isDead() {
    return dead;
  }

  void atDeath(Runnable action) {
    atDeath.add(action);
  }

  void die() {
    if (!dead) {
      dead = true;
      atDeath.forEach(Runnable::run);
    }
  }

  /** Has {@code crash} run just before one of the next calls of a kind. */
  void doom(int calls, Call kind, Runnable crash) {
    callsToLive = calls;
    doomedAt = kind;
    doom = crash;
  }

  void reprieve() {
    doom = null;
  }

  /** Every call that leaves the process starts here. */
  void call(Call kind) {
    if (!dead && world.chance(PREEMPTION_CHANCE)) {
      world.preempt();
    }
    if (!dead && doom != null && kind.compareTo(doomedAt) >= 0 && callsToLive-- == 0) {
      doom.run();
    }
    if (dead) {
      throw new Died();
    }
  }

  @Override
  public void execute(Runnable task) {
    world.after(world.duration(50), this, task);
  }

  @Override
  public boolean await(BooleanSupplier condition, long timeoutMillis) {
    boolean held = world.runUntil(() -> dead || condition.getAsBoolean(), timeoutMillis);
    if (dead) {
      throw new Died();
    }
    return held;
  }

  @Override
  public Worker newWorker(String name) {
    return new Worker() {
      private World.Actor actor;

      @Override
      public void start(LongSupplier step) {
        actor = world.spawn(Process.this, name.equals("housekeeping"), 0, step);
      }

      @Override
      public void wake() {
        if (actor != null) {
          actor.wake();
        }
      }

      @Override
      public void interrupt() {}
    };
  }
}
