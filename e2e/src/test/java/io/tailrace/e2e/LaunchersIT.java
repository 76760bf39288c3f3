package io.tailrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.console.Version;
import io.tailrace.e2e.rig.FlumeFile;
import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Rig;
import io.tailrace.e2e.rig.RigExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(RigExtension.class)
class LaunchersIT {
  @Test
  void theUnpackedTarballRunsFromAPathWithSpacesThroughLinks(Rig rig) throws Exception {
    Path target = Rig.CHECKOUT.resolve("deploy/target");
    String name = "tailrace-" + Version.current();
    Path home = rig.path("my programs").resolve(name);
    FileUtil.unTar(target.resolve(name + ".tar.gz").toFile(), home.getParent().toFile());

    for (String program : List.of("ctl", "tailrace-agent", "tailrace-controller", "flume-ng")) {
      Path link = Files.createSymbolicLink(rig.path(program), home.resolve("bin/" + program));
      String output =
          rig.start(link, program.equals("flume-ng") ? "version" : "--version").succeeds();
      assertThat(output).isEqualTo("Tailrace " + Version.current() + "\n");
    }
    assertThat(home.toFile().list()).contains("LICENSE", "docs", "plugins");

    theDemoStoresEveryLineAndLeavesNothingBehind(rig, rig.path("ctl"));
  }

  private static void theDemoStoresEveryLineAndLeavesNothingBehind(Rig rig, Path ctl)
      throws IOException {
    Path temporary = Files.createDirectory(rig.path("my temporary files"));
    rig.setEnv("TMPDIR", temporary);

    Program demo = rig.start(ctl, "demo");
    demo.awaitOutput("SIGKILL");
    List<ProcessHandle> children = demo.descendants();

    assertThat(demo.succeeds())
        .contains("exactly once", temporary.toString())
        .doesNotContain("WARNING");
    assertThat(children).isNotEmpty().noneMatch(Program::runs);
    assertThat(temporary).isDirectoryNotContaining("glob:**/tailrace-demo-*");
  }

  @Test
  void saysWhenJavaIsMissingOrTooOld(Rig rig) throws Exception {
    hideEveryJava(rig);
    assertThat(rig.ctl("status").fails()).contains("needs Java 17", "there is no java");

    Path java = writeJava8(rig, "jdk8");
    assertThat(rig.ctl("status").fails()).contains("needs Java 17", java + " is Java 8");
  }

  @Test
  void findsANewerJavaWhereJavaHomeAndThePathGiveJava8(Rig rig) throws Exception {
    hideEveryJava(rig);
    Files.createSymbolicLink(rig.path("tools/java"), writeJava8(rig, "jdk8"));
    writeJava8(rig, "all jvms/java-1.8.0-openjdk");
    Files.createSymbolicLink(
        rig.path("all jvms/java-17-openjdk"), Path.of(System.getProperty("java.home")));

    assertThat(rig.ctl("--version").succeeds()).startsWith("Tailrace ");
  }

  @ParameterizedTest
  @CsvSource({
    "17, linux-gnu, false",
    "17.0.4.1, linux-gnu, false",
    "17.0.11, linux-gnu, false",
    "17.0.12, linux-gnu, true",
    "17.0.12, linux-musl, false",
    "20.0.2, linux-gnu, false",
    "21.0.2, linux-gnu, false",
    "21.0.4, linux-gnu, true",
    "25, linux-gnu, true",
    "25, darwin24, false"
  })
  void asksOnlyAJavaThatCanToReturnFreedMemory(
      String version, String system, boolean asked, Rig rig) throws Exception {
    writeJava(rig, "jdk", "echo \"$@\"");
    rig.write("jdk/release", "JAVA_VERSION=\"" + version + "\"\n");
    rig.setEnv("JAVA_HOME", rig.path("jdk"));
    rig.setEnv("OSTYPE", system);

    String arguments = rig.start("tailrace-agent", "--version").succeeds();

    assertThat(arguments).endsWith("--version\n");
    assertThat(arguments.contains("-XX:TrimNativeHeapInterval=")).isEqualTo(asked);
  }

  private static void hideEveryJava(Rig rig) throws IOException {
    Path tools = Files.createDirectory(rig.path("tools"));
    for (String tool : List.of("bash", "readlink")) {
      String found = rig.start("/bin/sh", "-c", "command -v " + tool).succeeds().strip();
      Files.createSymbolicLink(tools.resolve(tool), Path.of(found));
    }
    rig.setEnv("PATH", tools);
    rig.setEnv("JAVA_HOME", rig.path("jdk8"));
    rig.setEnv("TAILRACE_JVM_DIRS", rig.path("none") + ":" + rig.path("all jvms"));
  }

  private static Path writeJava8(Rig rig, String home) throws IOException {
    return writeJava(rig, home, "echo 'openjdk version \"1.8.0_412\"' >&2");
  }

  private static Path writeJava(Rig rig, String home, String script) throws IOException {
    Path java = rig.write(home + "/bin/java", "#!/bin/sh\n" + script + "\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    return java;
  }

  @Test
  void anAgentInTheCLocaleWithFlagsMeantForFlumeReadsAFolderWithAChineseName(Rig rig)
      throws Exception {
    Path logs = rig.write("日志/app.log", "第一行\n").getParent();
    // Flume's files are ISO-8859-1, so they spell other characters as escapes.
    String source = FlumeFile.taildir(logs).replace("日志", "\\u65e5\\u5fd7");
    Path file = rig.write("配置.conf", FlumeFile.of(source, FlumeFile.LOGGER));
    rig.setEnv("LC_ALL", "C");

    Program agent =
        rig.start(
            "flume-ng",
            "-Xmx20m",
            "agent",
            "-Xms2g",
            "--name=a1",
            "-XX:+UseConcMarkSweepGC",
            "-XX:+UseParallelGC",
            "--conf-file",
            file,
            "-XshowSettings:vm",
            "--no-reload-conf");

    agent.awaitOutput("第一行");
    assertThat(agent.output()).contains("Max. Heap Size: 512.00M").doesNotContain("WARN");
  }

  @Test
  void flumeCommandsThatAreNotSupportedAreRefusedByName(Rig rig) throws Exception {
    assertThat(rig.start("flume-ng", "tool", "FCINTEGRITYTOOL").fails())
        .contains("tool is not supported");
  }
}
