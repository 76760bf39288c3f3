package io.tailrace.agent.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLEngine;

/**
 * TLS on heap buffers: the JDK's AES-GCM takes an array in one go, and other memory in small
 * pieces.
 */
final class HeapTlsHandler extends SslHandler {
  /** In chunks of 1 MiB. On a heap like an agent's, Netty's default pools nothing over 16 KiB. */
  private static final ByteBufAllocator HEAP =
      new PooledByteBufAllocator(
          /* preferDirect= */ false,
          /* nHeapArena= */ 1,
          /* nDirectArena= */ 1,
          /* pageSize= */ 8 << 10,
          /* maxOrder= */ 7,
          /* smallCacheSize= */ 0,
          /* normalCacheSize= */ 0,
          /* useCacheForAllThreads= */ false);

  /**
   * @param timeoutMillis for the handshake; 0 for none
   */
  HeapTlsHandler(SSLEngine engine, long timeoutMillis) {
    super(engine);
    setHandshakeTimeoutMillis(timeoutMillis);
    setCumulator(HeapTlsHandler::join);
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) throws Exception {
    context.channel().config().setAllocator(HEAP);
    super.handlerAdded(context);
  }

  /** A socket is always read into direct memory. */
  private static ByteBuf join(ByteBufAllocator allocator, ByteBuf rest, ByteBuf read) {
    try {
      return allocator
          .heapBuffer(rest.readableBytes() + read.readableBytes())
          .writeBytes(rest)
          .writeBytes(read);
    } finally {
      rest.release();
      read.release();
    }
  }
}
