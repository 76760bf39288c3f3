package io.tailrace.agent.avro;

import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.host.FlumeTlsGlobals;
import io.tailrace.agent.host.FlumeTlsGlobals.GlobalStore;
import io.tailrace.agent.net.Wrapping;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.component.AvroWire;
import io.tailrace.topology.component.AvroWire.Choice;
import io.tailrace.topology.component.AvroWire.Store;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/**
 * Turns an avro component's settings into TLS and compression. As in Flume, a TLS setting that it
 * lacks comes from a system property, or else from a variable.
 */
public final class FlumeWrapping {
  private final Settings settings;

  private FlumeWrapping(Settings settings) {
    this.settings = settings;
  }

  public static Wrapping ofSource(Settings settings) throws IOException {
    FlumeWrapping source = new FlumeWrapping(settings);
    return source.with(
        settings.get(AvroWire.SERVE_TLS) ? Optional.of(source.server()) : Optional.empty());
  }

  public static Wrapping ofSink(Settings settings) throws IOException {
    FlumeWrapping sink = new FlumeWrapping(settings);
    return sink.with(
        settings.get(AvroWire.USE_TLS) ? Optional.of(sink.client()) : Optional.empty());
  }

  private Wrapping with(Optional<Wrapping.Engines> tls) {
    return new Wrapping(
        tls,
        settings.get(AvroWire.COMPRESSION) == AvroWire.Compression.DEFLATE
            ? OptionalInt.of(settings.get(AvroWire.COMPRESSION_LEVEL))
            : OptionalInt.empty());
  }

  private Wrapping.Engines server() throws IOException {
    String file =
        fileOf(AvroWire.KEY_STORE, GlobalStore.KEYS)
            .orElseThrow(
                () ->
                    new IOException(
                        "TLS needs 'keystore', -Djavax.net.ssl.keyStore or FLUME_SSL_KEYSTORE_PATH"));
    try {
      KeyStore store = load(file, AvroWire.KEY_STORE, GlobalStore.KEYS);
      if (!holdsKey(store)) {
        throw new IOException("it holds no private key");
      }
      KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(store, passwordOf(AvroWire.KEY_STORE, GlobalStore.KEYS).orElse(new char[0]));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), new TrustManager[0], null);
      return engines(context::createSSLEngine, false);
    } catch (IOException | GeneralSecurityException e) {
      throw new IOException("cannot speak TLS with " + file + ": " + Causes.of(e), e);
    }
  }

  private Wrapping.Engines client() throws IOException {
    Optional<String> file = fileOf(AvroWire.TRUST_STORE, GlobalStore.TRUST);
    try {
      TrustManagerFactory trust = InsecureTrustManagerFactory.INSTANCE;
      if (!settings.get(AvroWire.TRUST_ALL)) {
        KeyStore store =
            file.isPresent() ? load(file.get(), AvroWire.TRUST_STORE, GlobalStore.TRUST) : null;
        if (store != null && store.size() == 0) {
          throw new IOException("it shows no certificate; a PKCS12 store may need its password");
        }
        trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      String host = settings.get(AvroSinkType.HOST);
      int port = settings.get(AvroSinkType.REMOTE_PORT);
      return engines(() -> context.createSSLEngine(host, port), true);
    } catch (IOException | GeneralSecurityException e) {
      throw new IOException(
          "cannot speak TLS with " + file.orElse("Java's trust store") + ": " + Causes.of(e), e);
    }
  }

  private Wrapping.Engines engines(Wrapping.Engines plain, boolean client) throws IOException {
    SSLEngine sample = plain.create();
    sample.setUseClientMode(client);
    SSLParameters chosen = sample.getSSLParameters();
    chosen.setProtocols(choose(chosen.getProtocols(), AvroWire.PROTOCOLS, "protocols"));
    chosen.setCipherSuites(choose(chosen.getCipherSuites(), AvroWire.CIPHERS, "cipherSuites"));
    if (client && settings.get(AvroWire.VERIFY_HOST) && !settings.get(AvroWire.TRUST_ALL)) {
      chosen.setEndpointIdentificationAlgorithm("HTTPS");
    }
    return () -> {
      SSLEngine engine = plain.create();
      engine.setUseClientMode(client);
      engine.setSSLParameters(chosen);
      return engine;
    };
  }

  private String[] choose(String[] enabled, Choice choice, String what) throws IOException {
    List<String> included = names(choice.include(), "include", what);
    List<String> excluded = names(choice.exclude(), "exclude", what);
    String[] left =
        Stream.of(enabled)
            .filter(name -> included.isEmpty() || included.contains(name))
            .filter(name -> !excluded.contains(name))
            .toArray(String[]::new);
    if (left.length == 0) {
      throw new IOException(
          "none of Java's %s is left; it offers %s".formatted(what, String.join(" ", enabled)));
    }
    return left;
  }

  private List<String> names(Setting<List<String>> setting, String how, String what) {
    return settings
        .find(setting)
        .or(
            () ->
                FlumeTlsGlobals.choice(how, what)
                    .map(list -> List.of(list.strip().split("[,\\s]+"))))
        .orElse(List.of());
  }

  private KeyStore load(String file, Store store, GlobalStore global)
      throws IOException, GeneralSecurityException {
    String type = settings.find(store.type()).or(global::type).orElse("JKS");
    KeyStore loaded = KeyStore.getInstance(type);
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      loaded.load(in, passwordOf(store, global).orElse(null));
    }
    return loaded;
  }

  private static boolean holdsKey(KeyStore store) throws GeneralSecurityException {
    for (String alias : Collections.list(store.aliases())) {
      if (store.isKeyEntry(alias)) {
        return true;
      }
    }
    return false;
  }

  private Optional<String> fileOf(Store store, GlobalStore global) {
    return settings.find(store.file()).or(global::file);
  }

  private Optional<char[]> passwordOf(Store store, GlobalStore global) {
    return settings
        .find(store.password())
        .or(() -> global.password().filter(password -> !password.isBlank()))
        .map(String::toCharArray);
  }
}
