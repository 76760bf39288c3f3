package io.tailrace.controller;

import io.tailrace.cluster.ContextFile;
import io.tailrace.cluster.Loop;
import io.tailrace.cluster.identity.Authority;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.cluster.identity.Role;
import io.tailrace.console.Commands;
import io.tailrace.controller.identity.Directory;
import io.tailrace.controller.identity.Revocations;
import io.tailrace.controller.leader.Leadership;
import java.io.IOException;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renews the controller's own certificate, and keeps its admin context current. */
final class Upkeep implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private final ControllerFolder folder;
  private final Authority authority;
  private final Credentials self;
  private final Revocations revocations;
  private final Directory directory;
  private final Leadership leadership;
  private final Loop loop = new Loop("upkeep", this::step);
  private @Nullable Credentials admin;
  private @Nullable ContextFile written;
  private String lastTrouble = "";
  private boolean closed;

  Upkeep(
      ControllerFolder folder,
      Authority authority,
      Credentials self,
      Revocations revocations,
      Directory directory,
      Leadership leadership) {
    this.leadership = leadership;
    this.folder = folder;
    this.authority = authority;
    this.self = self;
    this.revocations = revocations;
    this.directory = directory;
  }

  /** Returns once the context is written. */
  synchronized void start() throws IOException {
    admin = folder.admin(authority.certificate()).orElse(null);
    writeContext();
    loop.start(PERIOD);
  }

  @Override
  public synchronized void close() {
    closed = true;
    loop.close();
  }

  private synchronized void step() {
    if (closed) {
      return;
    }
    try {
      if (self.isDueForRenewal()) {
        renew(self);
        written = null;
      }
      writeContext();
      lastTrouble = "";
    } catch (IOException e) {
      if (!lastTrouble.equals(Commands.describe(e))) {
        lastTrouble = Commands.describe(e);
        LOG.warn("Cannot keep the controller's context current: {}", lastTrouble);
      }
    }
  }

  private void writeContext() throws IOException {
    Credentials current = admin;
    if (current == null
        || revocations.isRevoked(current.member())
        || directory.isRevoked(current.member())) {
      current = authority.enrol(Role.ADMIN, "admin");
      admin = current;
      written = null;
    } else if (current.isDueForRenewal()) {
      renew(current);
      written = null;
    }
    if (written == null) {
      // First, so that no context exists that cannot be revoked.
      directory.announce(current);
      leadership.submit(
          term -> directory.registerAdmins(term.registry()),
          e -> LOG.debug("The leader registers this context when it lists them", e));
    }
    List<String> addresses = directory.addresses();
    ContextFile context =
        written == null ? new ContextFile(addresses, current) : written.knowing(addresses);
    if (!context.equals(written)) {
      folder.rememberAdmin(current);
      context.write(folder.contextFile());
      written = context;
    }
  }

  private void renew(Credentials credentials) throws IOException {
    try {
      PublicKey key = credentials.certificate().getPublicKey();
      credentials.renew(authority.issue(credentials.member(), key, Instant.now()));
    } catch (CertificateException e) {
      throw new IOException(e);
    }
  }
}
