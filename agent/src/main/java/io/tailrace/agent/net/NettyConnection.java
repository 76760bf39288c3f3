package io.tailrace.agent.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.ChannelOutputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.Future;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins a Netty channel to the component that polls it. The handler's methods and the private ones
 * run on the event loop; those of {@link Connection} on the component's thread.
 */
// A write or close that fails shows as the end of the connection.
@SuppressWarnings("FutureReturnValueIgnored")
final class NettyConnection extends ChannelInboundHandlerAdapter implements Connection {
  private static final Logger LOG = LoggerFactory.getLogger(NettyConnection.class);
  private static final long QUEUE_BYTES = 2L << 20;

  /** An unfinished frame of this size is kept without a permit. */
  private static final int SMALL_BYTES = 64 << 10;

  private static final int FRAME_OVERHEAD_BYTES = 128;
  private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long LINGER_MILLIS = 5_000;

  private final SocketChannel channel;
  private final @Nullable FrameAssembler assembler;
  private final ReadPermits permits;
  private final Runnable wake;

  private final Queue<Frame> frames = new ConcurrentLinkedQueue<>();
  private final AtomicLong queuedBytes = new AtomicLong();
  private volatile @Nullable IOException end;
  private volatile boolean outputEnded;

  private final Queue<ByteBuf> unread = new ArrayDeque<>();
  private @Nullable IOException endAfterUnread;
  private long lastByteNanos = System.nanoTime();
  private long lastTurnNanos = System.nanoTime();
  private boolean turnOver;
  private boolean closing;

  /**
   * @param assembler null to pass bytes on as they come
   */
  NettyConnection(
      SocketChannel channel,
      @Nullable FrameAssembler assembler,
      ReadPermits permits,
      Runnable wake) {
    this.channel = channel;
    this.assembler = assembler;
    this.permits = permits;
    this.wake = wake;
  }

  @Override
  public String peer() {
    InetSocketAddress address = channel.remoteAddress();
    return address == null ? "unknown" : address.getHostString();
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
      onLoop(this::drained);
    }
    return frame;
  }

  @Override
  public void send(int serial, ByteBuffer... parts) {
    // Part by part: Netty would copy a composite buffer once more to join it.
    if (assembler != null) {
      channel.write(Unpooled.wrappedBuffer(FrameAssembler.header(serial, parts)));
    }
    for (ByteBuffer part : parts) {
      channel.write(Unpooled.wrappedBuffer(part));
    }
    channel.flush();
  }

  @Override
  public boolean isWritable() {
    // Writes to a dead connection go nowhere, and its end must still be received.
    return channel.isWritable() || outputEnded || !channel.isActive();
  }

  @Override
  public void close() {
    onLoop(this::closeGently);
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
    } else if (event instanceof ChannelOutputShutdownEvent) {
      outputEnded = true;
      wake.run();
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

  /** The memory that its whole and unfinished frames take. */
  long heldBytes() {
    return queuedBytes.get() + unfinishedBytes();
  }

  /** It has been given a permit. */
  void startTurn() {
    lastTurnNanos = System.nanoTime();
    turnOver = false;
  }

  /** Turns the bytes that have arrived into frames, as far as the limits allow. */
  void resume() {
    while (end == null && !unread.isEmpty() && wantsMore() && permits.acquire(this)) {
      lastByteNanos = System.nanoTime();
      try {
        assemble(unread.element());
      } catch (ProtocolException e) {
        abort(e);
        return;
      }
      if (!unread.element().isReadable()) {
        unread.remove().release();
      }
    }
    if (end != null) {
      unread.forEach(ByteBuf::release);
      unread.clear();
    } else if (unread.isEmpty() && endAfterUnread != null) {
      end = endAfterUnread;
      wake.run();
    }
    channel.config().setAutoRead(unread.isEmpty() && (end == null || closing));
    if (unread.isEmpty()) {
      releaseIfIdle();
    }
  }

  /** Whether it has long held its permit for a peer that is slow to send or to read. */
  boolean isSlow() {
    return (queuedBytes.get() == 0 || !isWritable())
        && System.nanoTime() - lastTurnNanos > SLOW_NANOS;
  }

  void abortIfStalled(long timeoutMillis) {
    if (assembler == null
        || System.nanoTime() - lastByteNanos <= TimeUnit.MILLISECONDS.toNanos(timeoutMillis)) {
      return;
    }
    if (queuedBytes.get() > 0 && !isWritable()) {
      abort(new ProtocolException("it does not read its replies"));
      channel.close();
    } else if (assembler.isInMidFrame() && unread.isEmpty()) {
      abort(new ProtocolException("it fell silent in the middle of a frame"));
    }
  }

  /** A turn ends between frames, so that those who wait hold no half of one. */
  private boolean wantsMore() {
    if (assembler != null && assembler.isInMidFrame()) {
      return true;
    }
    return queuedBytes.get() < QUEUE_BYTES && !(turnOver && permits.shouldYield(this));
  }

  private void assemble(ByteBuf source) throws ProtocolException {
    ByteBuffer bytes = source.nioBuffer();
    Frame frame =
        assembler == null
            ? new Frame(0, ByteBuffer.allocate(bytes.remaining()).put(bytes).flip())
            : assembler.next(bytes);
    source.skipBytes(source.readableBytes() - bytes.remaining());
    if (frame != null) {
      queuedBytes.addAndGet(weight(frame));
      frames.add(frame);
      wake.run();
    }
  }

  private void drained() {
    turnOver = true;
    releaseIfIdle();
    resume();
  }

  private void releaseIfIdle() {
    if (queuedBytes.get() == 0 && unfinishedBytes() <= SMALL_BYTES) {
      permits.release(this);
    }
  }

  private int unfinishedBytes() {
    return assembler == null ? 0 : assembler.heldBytes();
  }

  /** Discards input until the peer has closed too: a reset could cost it our last replies. */
  private void closeGently() {
    closing = true;
    abort(new IOException("the connection was closed"));
    channel
        .writeAndFlush(Unpooled.EMPTY_BUFFER)
        .addListener(
            flushed -> {
              if (endAfterUnread == null) {
                channel.shutdownOutput();
              } else {
                channel.close();
              }
            });
    Future<?> linger =
        channel.eventLoop().schedule(() -> channel.close(), LINGER_MILLIS, TimeUnit.MILLISECONDS);
    channel.closeFuture().addListener(closed -> linger.cancel(false));
  }

  private void inputEnded(IOException cause) {
    if (endAfterUnread == null) {
      endAfterUnread = cause;
    }
    if (closing && outputEnded) {
      channel.close();
    }
    resume();
    wake.run();
  }

  private void abort(IOException cause) {
    if (end == null) {
      end = cause;
      wake.run();
    }
    permits.release(this);
    resume();
  }

  private void onLoop(Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException e) {
      LOG.debug("the network was closed, and this connection with it", e);
    }
  }

  private static long weight(Frame frame) {
    return (long) frame.payload().capacity() + FRAME_OVERHEAD_BYTES;
  }
}
