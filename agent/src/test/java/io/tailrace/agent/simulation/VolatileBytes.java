package io.tailrace.agent.simulation;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A file's content, as the page cache has it and as the platter does. */
final class VolatileBytes {
  /** Far smaller than a real one, so that the simulation's small records tear too. */
  private static final int SECTOR_BYTES = 16;

  private record Write(int offset, byte[] bytes) {}

  private final List<Write> unsynced = new ArrayList<>();
  private byte[] cached = new byte[0];
  private int size;
  private byte[] durable = new byte[0];
  private int durableSize;

  int size() {
    return size;
  }

  ByteBuffer read(int offset, int length) {
    int from = Math.min(offset, size);
    return ByteBuffer.wrap(Arrays.copyOfRange(cached, from, Math.min(size, from + length)));
  }

  void write(int offset, byte[] bytes) {
    cached = put(cached, offset, bytes, 0, bytes.length);
    size = Math.max(size, offset + bytes.length);
    unsynced.add(new Write(offset, bytes));
  }

  void truncate(int length) {
    if (length < size) {
      unsynced.add(new Write(length, new byte[size - length]));
      Arrays.fill(cached, length, size, (byte) 0);
      size = length;
    }
  }

  void sync() {
    for (Write write : unsynced) {
      durable = put(durable, write.offset(), write.bytes(), 0, write.bytes().length);
    }
    unsynced.clear();
    durableSize = size;
  }

  /** As on Linux: some writes never reach the platter, yet all count as clean from now on. */
  void failSync(World world) {
    double survival = world.pick(List.of(0.0, 0.5, 0.9));
    for (Write write : unsynced) {
      for (int at = 0; at < write.bytes().length; ) {
        int length =
            Math.min(
                write.bytes().length - at, SECTOR_BYTES - (write.offset() + at) % SECTOR_BYTES);
        if (world.chance(survival)) {
          durable = put(durable, write.offset() + at, write.bytes(), at, length);
        }
        at += length;
      }
    }
    unsynced.clear();
  }

  /** Unsynced writes are lost, torn, or kept while earlier ones are not. */
  void cutPower(World world) {
    if (world.chance(0.3)) {
      unsynced.removeIf(write -> world.chance(0.3));
      sync();
    } else {
      failSync(world);
      durableSize =
          world.pick(
              List.of(
                  durableSize,
                  size,
                  world.random.nextInt(
                      Math.min(size, durableSize), Math.max(size, durableSize) + 1)));
    }
    size = durableSize;
    durable = Arrays.copyOf(durable, size);
    cached = durable.clone();
  }

  private static byte[] put(byte[] target, int offset, byte[] bytes, int from, int length) {
    byte[] grown =
        offset + length <= target.length ? target : Arrays.copyOf(target, 2 * (offset + length));
    System.arraycopy(bytes, from, grown, offset, length);
    return grown;
  }
}
