package io.tailrace.agent.standalone;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.tailrace.agent.runtime.AgentRuntime;
import io.tailrace.agent.standalone.conf.LocationOptions;
import io.tailrace.agent.standalone.conf.ThisHost;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.text.Redaction;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ConfFileTest {
  @TempDir Path folder;
  private final Properties system = new Properties();
  private final ThisHost host =
      new ThisHost(Map.of("SIZE", "7", "VAULT", "from-environment"), system);

  @Test
  void bareNamesReadTheEnvironmentOnlyWithFlumesFlag() throws Exception {
    ConfFile file = conf("a1.sinks.out.batch-size = ${SIZE}\n");
    assertThatThrownBy(file::read).hasMessageContaining("write ${env:SIZE}");

    system.put("propertiesImplementation", "org.apache.flume.node.EnvVarResolverProperties");
    assertThat(file.read().keys().values()).containsEntry("a1.sinks.out.batch-size", "7");
  }

  @Test
  void secretsOfEveryFilterReachTheComponentAndNotTheDisk() throws Exception {
    Path script = Files.writeString(folder.resolve("vault"), "echo from-command-$1; echo more\n");
    String store = "localjceks://file" + folder.resolve("store.jceks");
    Configuration hadoop = new Configuration();
    hadoop.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, store);
    CredentialProvider provider = CredentialProviderFactory.getProviders(hadoop).get(0);
    provider.createCredentialEntry("alias", "from-hadoop".toCharArray());
    provider.flush();
    ConfFile file =
        conf(
            """
            a1.configfilters = e x h
            a1.configfilters.e.type = env
            a1.configfilters.x.type = external
            a1.configfilters.x.command = /bin/sh %s
            a1.configfilters.h.type = org.apache.flume.configfilter.HadoopCredentialStoreConfigFilter
            a1.configfilters.h.credential.provider.path = %s
            a1.sources = run
            a1.sources.run.type = exec
            a1.sources.run.channels = queue
            a1.sources.run.command = true ${e['VAULT']} ${x['db']} ${h['alias']}
            a1.sinks = log
            a1.sinks.log.type = logger
            a1.sinks.log.channel = queue
            """
                .formatted(script, store));
    Plan plan = file.read().plan();
    assertThat(plan.toString()).contains("true from-environment from-command-db from-hadoop");
    assertThat(Redaction.of("it ran from-command-db")).isEqualTo("it ran ***");

    Path root = folder.resolve("state");
    try (AgentFolder state = AgentFolder.claim(root, file.location(), plan, file.veil())) {
      state.remember(plan);
      try (AgentRuntime runtime =
          AgentRuntime.open(state.path().resolve("data"), "h", file.veil())) {
        runtime.apply(plan, false);
      }
      try (AgentRuntime again = AgentRuntime.open(state.path().resolve("data"), "h", file.veil())) {
        again.resume();
        assertThat(again.plans()).containsExactly(plan);
      }
    }
    try (Stream<Path> files = Files.walk(root)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(stored -> assertThat(stored).content(ISO_8859_1).doesNotContain("from-"));
    }
  }

  @Test
  void aFailingCommandIsNamedWithoutItsOutput() throws Exception {
    Path script = Files.writeString(folder.resolve("vault"), "echo hush; echo hush >&2; exit 3\n");
    ConfFile file =
        conf(
            "a1.configfilters = x\na1.configfilters.x.type = external\n"
                + ("a1.configfilters.x.command = /bin/sh " + script + "\n")
                + "a1.sinks.out.hostname = ${x['host']}\n");

    assertThatThrownBy(file::read)
        .hasMessageContaining("exited with 3")
        .hasMessageNotContaining("hush");
  }

  @Test
  void startsFromTheBackupWhileTheWebServerIsAway() throws Exception {
    byte[] page = TestingFlumeFile.relay(1001, 2001).getBytes(ISO_8859_1);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String login = exchange.getRequestHeaders().getFirst("Authorization");
            exchange.sendResponseHeaders("Basic bWU6cHc=".equals(login) ? 200 : 401, page.length);
            exchange.getResponseBody().write(page);
          }
        });
    server.start();
    String options =
        "-u http://127.0.0.1:%d/a1?token=hush".formatted(server.getAddress().getPort());
    String backup = " -b " + folder.resolve("backup");
    Plan served;
    try {
      assertThatThrownBy(() -> at(options + backup).read())
          .hasMessageContaining("status 401")
          .hasMessageNotContaining("hush");
      served = at(options + backup + " --conf-user me --conf-password pw").read().plan();
    } finally {
      server.stop(0);
    }

    assertThat(at(options + backup).read().plan()).isEqualTo(served);
    assertThatThrownBy(() -> at(options).read()).hasMessageContaining("cannot fetch");
  }

  private ConfFile conf(String overrides) throws Exception {
    Path base = Files.writeString(folder.resolve("base.conf"), TestingFlumeFile.relay(1001, 2001));
    Path more = Files.writeString(folder.resolve("more.conf"), overrides);
    return at("-u " + base.toUri() + " -f " + more);
  }

  private ConfFile at(String options) throws InterruptedException {
    LocationOptions where = CommandLine.populateCommand(new LocationOptions(), options.split(" "));
    return new ConfFile(where.open("a1"), "a1", host);
  }
}
