package io.tailrace.agent.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.util.concurrent.Future;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Joins a Netty channel to the component that polls it. The handler's methods and the private ones
 * run on the event loop; those of {@link Connection} on the component's thread.
 */
// A write or close that fails shows as the end of the connection.
@SuppressWarnings("FutureReturnValueIgnored")
final class NettyConnection extends ChannelInboundHandlerAdapter implements Connection {
  private static final long QUEUE_BYTES = 2L << 20;
  private static final int FRAME_OVERHEAD_BYTES = 128;
  private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long LINGER_MILLIS = 1_000;

  private final Channel channel;
  private final @Nullable FrameAssembler assembler;
  private final ReadPermits permits;
  private final Runnable wake;

  private final Queue<Frame> frames = new ConcurrentLinkedQueue<>();
  private final AtomicLong queuedBytes = new AtomicLong();
  private volatile @Nullable IOException end;

  private final Queue<ByteBuf> unread = new ArrayDeque<>();
  private @Nullable IOException endAfterUnread;
  private long lastByteNanos = System.nanoTime();
  private long lastTurnNanos = System.nanoTime();

  /**
   * @param assembler null to pass bytes on as they come
   */
  NettyConnection(
      Channel channel, @Nullable FrameAssembler assembler, ReadPermits permits, Runnable wake) {
    this.channel = channel;
    this.assembler = assembler;
    this.permits = permits;
    this.wake = wake;
  }

  @Override
  public String peer() {
    return channel.remoteAddress() instanceof InetSocketAddress address
        ? address.getHostString()
        : "unknown";
  }

  @Override
  public @Nullable Frame receive() throws IOException {
    // Read first: every frame is queued before the end is set.
    IOException ended = end;
    Frame frame = frames.poll();
    if (frame == null && ended != null) {
      throw ended;
    }
    if (frame != null && queuedBytes.addAndGet(-weight(frame)) == 0) {
      channel.eventLoop().execute(this::drained);
    }
    return frame;
  }

  @Override
  public void send(int serial, ByteBuffer... parts) {
    ByteBuf bytes = Unpooled.wrappedBuffer(parts);
    if (assembler != null) {
      ByteBuf header = Unpooled.wrappedBuffer(FrameAssembler.header(serial, parts));
      bytes = Unpooled.wrappedBuffer(header, bytes);
    }
    channel.writeAndFlush(bytes);
  }

  @Override
  public boolean isWritable() {
    // Writes to a dead connection go nowhere, and its end must still be received.
    return channel.isWritable() || !channel.isActive();
  }

  @Override
  public void close() {
    channel.eventLoop().execute(() -> abort(new IOException("the connection was closed")));
    channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    Future<?> linger =
        channel.eventLoop().schedule(() -> channel.close(), LINGER_MILLIS, TimeUnit.MILLISECONDS);
    channel.closeFuture().addListener(closed -> linger.cancel(false));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    unread.add((ByteBuf) message);
    resume();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    wake.run();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      inputEnded(new EOFException("the connection was closed"));
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    inputEnded(new EOFException("the connection was closed"));
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    inputEnded(cause instanceof IOException failure ? failure : new IOException(cause));
    channel.close();
  }

  /** It has been given the permit that it waited for. */
  void takeTurn() {
    lastTurnNanos = System.nanoTime();
    resume();
  }

  /** Turns the bytes that have arrived into frames, as far as the limits allow. */
  private void resume() {
    while (end == null && !unread.isEmpty() && queuedBytes.get() < QUEUE_BYTES && hasPermit()) {
      ByteBuf bytes = unread.remove();
      try {
        assemble(bytes.nioBuffer());
      } catch (ProtocolException e) {
        abort(e);
      } finally {
        bytes.release();
      }
      lastByteNanos = System.nanoTime();
    }
    if (end != null) {
      unread.forEach(ByteBuf::release);
      unread.clear();
    } else if (unread.isEmpty() && endAfterUnread != null) {
      end = endAfterUnread;
      wake.run();
    }
    channel.config().setAutoRead(unread.isEmpty() && end == null);
  }

  /** Whether it holds its permit for a frame that is taking long to arrive. */
  boolean isSlow() {
    return queuedBytes.get() == 0 && System.nanoTime() - lastTurnNanos > SLOW_NANOS;
  }

  void abortIfStalled(long timeoutMillis) {
    if (assembler != null
        && assembler.isInMidFrame()
        && unread.isEmpty()
        && System.nanoTime() - lastByteNanos > TimeUnit.MILLISECONDS.toNanos(timeoutMillis)) {
      abort(new ProtocolException("it fell silent in the middle of a frame"));
    }
  }

  private boolean hasPermit() {
    if (!permits.holds(this)) {
      lastTurnNanos = System.nanoTime();
    }
    return permits.acquire(this);
  }

  private void assemble(ByteBuffer bytes) throws ProtocolException {
    if (assembler == null) {
      enqueue(new Frame(0, ByteBuffer.allocate(bytes.remaining()).put(bytes).flip()));
    } else {
      assembler.feed(bytes, this::enqueue);
    }
  }

  private void enqueue(Frame frame) {
    queuedBytes.addAndGet(weight(frame));
    frames.add(frame);
    wake.run();
  }

  private void drained() {
    permits.release(this);
    resume();
  }

  private void inputEnded(IOException cause) {
    if (endAfterUnread == null) {
      endAfterUnread = cause;
    }
    resume();
  }

  private void abort(IOException cause) {
    if (end == null) {
      end = cause;
      wake.run();
    }
    permits.release(this);
    resume();
  }

  private static long weight(Frame frame) {
    return (long) frame.payload().capacity() + FRAME_OVERHEAD_BYTES;
  }
}
