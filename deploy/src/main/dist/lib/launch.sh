# shellcheck shell=bash
# Shared by the launchers in bin/. Each sets $home, adds to `class_path` and `jvm_flags`, and calls `launch`.

readonly OLDEST_JAVA=17
readonly AGENT_HEAP_MIB=512
readonly USUAL_JVM_DIRS=/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/usr/local:/opt:/opt/java:/Library/Java/JavaVirtualMachines

dry_run=
java_version=
java_update=
class_path=("$home/lib/launch.jar")
jvm_flags=(
  -XX:+ExitOnOutOfMemoryError
  --enable-native-access=ALL-UNNAMED
  -Dfile.encoding=UTF-8
  -Dio.netty.jfr.enabled=false
  ${HOME:+"-Duser.home=$HOME"}
  "-Djava.security.properties=$home/lib/dns-cache.properties"
  "-Djava.util.logging.config.file=$home/lib/grpc-logging.properties"
)

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Prints the version of a `java` program and its update: "17 15" for 17.0.15. The JDK's release file saves starting a
# JVM to ask.
version_of() {
  local release text
  release=$(readlink -f "$1")
  release=${release%/bin/java}/release
  if [[ -r $release ]]; then
    text=$(<"$release")
  else
    text=$("$1" -version 2>&1) || true
  fi
  if [[ $text =~ (JAVA_VERSION=|version\ )\"(1\.)?([0-9]+)(\.0\.([0-9]+))? ]]; then
    echo "${BASH_REMATCH[3]} ${BASH_REMATCH[5]:-0}"
  fi
}

# Sets `java`, `java_version` and `java_update`. On Hadoop hosts JAVA_HOME and the PATH often give Java 8, so the
# folders that Javas are installed in are tried too.
find_java() {
  local found='' folder folders candidates=("${JAVA_HOME:+$JAVA_HOME/bin/java}" "$(command -v java || true)")
  IFS=: read -r -a folders <<<"${TAILRACE_JVM_DIRS-$USUAL_JVM_DIRS}"
  for folder in "${folders[@]}"; do
    candidates+=("$folder"/*{jdk,jre,java,temurin,zulu,corretto}*/{,Contents/Home/}bin/java)
  done
  for java in "${candidates[@]}"; do
    [[ -x $java ]] || continue
    java_version=$(version_of "$java")
    java_update=${java_version#* }
    java_version=${java_version% *}
    ((${java_version:-0} >= OLDEST_JAVA)) && return
    found=${found:-"$java is Java ${java_version:-of an unknown version}"}
  done
  fail "needs Java $OLDEST_JAVA or newer, but ${found:-there is no java in JAVA_HOME or on the PATH}." \
    "Install it, or set JAVA_HOME."
}

# Java decodes file names and arguments by the locale, and services often start in the C locale.
use_utf8_locale() {
  [[ $(locale charmap 2>&1) == UTF-8 ]] && return
  if [[ $(env LC_ALL=C.UTF-8 locale charmap 2>&1) != UTF-8 && $(locale -a 2>&1) == *en_US.[uU]* ]]; then
    export LC_ALL=en_US.UTF-8
  else
    export LC_ALL=C.UTF-8
  fi
}

# Hadoop's configuration, and the jars of extra codecs and file systems.
add_hadoop_to_class_path() {
  class_path+=(${HADOOP_CONF_DIR:+"$HADOOP_CONF_DIR"} "$home/plugins/*")
  class_path+=(${TAILRACE_PLUGINS_DIR:+"$TAILRACE_PLUGINS_DIR/*"})
}

# Packages install every launcher, but only their own program.
add_program() {
  [[ -f $home/lib/$1.jar ]] || fail "needs the package ${2:-$1}, which is not installed."
  class_path+=("$home/lib/$1.jar")
}

prepare_agent() {
  add_program tailrace-agent
  jvm_flags+=(-Xms32m "-Xmx${AGENT_HEAP_MIB}m" -XX:MetaspaceSize=128m)
  # The first compiler's code is mostly run seldom or soon replaced, so inlining costs more than it saves.
  jvm_flags+=(-XX:C1MaxInlineSize=10)
  compile_only_the_hottest
  speed_up_tls
}

# Code that runs for each event or byte still reaches the second compiler within a second. Compiling class loading, and
# what runs once for each batch, took a third of the CPU for an agent's first gigabyte.
compile_only_the_hottest() {
  jvm_flags+=(-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=12000)
  jvm_flags+=(-XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=400000)
}

# AES-GCM gets the processor's instructions only where its callers are fully compiled, so these are, early. The code
# around them runs once for each 16 KiB, and inlining it would cost more than it saves.
speed_up_tls() {
  local methods crypto=com.sun.crypto.provider
  jvm_flags+=(-XX:CompileCommand=quiet)
  for methods in $crypto.GHASH::update $crypto.CounterMode::crypt $crypto.GaloisCounterMode::implGCMCrypt; do
    jvm_flags+=("-XX:CompileCommand=CompileThresholdScaling,$methods,0.001" "-XX:CompileCommand=dontinline,$methods")
  done
  for methods in 'sun.security.ssl.*' 'io.netty.handler.ssl.*' 'javax.crypto.*' "$crypto.GaloisCounterMode*"; do
    jvm_flags+=("-XX:CompileCommand=dontinline,$methods::*")
  done
}

# glibc keeps what the compilers have freed, up to 20 MB. Other Javas refuse the flag, and other C libraries warn of it.
return_freed_memory() {
  [[ $OSTYPE == linux-gnu* ]] || return 0
  if ((java_version == 17 ? java_update >= 12 : java_version == 21 ? java_update >= 4 : java_version >= 23)); then
    jvm_flags+=(-XX:TrimNativeHeapInterval=30000)
  fi
}

# launch MAIN_CLASS ARGUMENTS...
launch() {
  local user_flags
  [[ -n $java_version ]] || find_java
  use_utf8_locale
  if ((java_version >= 23)); then
    jvm_flags+=(--sun-misc-unsafe-memory-access=allow)
  fi
  # Otherwise the JVM wakes twenty times a second to update the counters that jstat shows.
  if ((java_version < 25)); then
    jvm_flags+=(-XX:PerfDataSamplingInterval=1000)
  fi
  return_freed_memory
  # The JVM ignores TMPDIR, and a service's /tmp may be read-only or noexec.
  if [[ -d ${TMPDIR:-} ]]; then
    jvm_flags+=("-Djava.io.tmpdir=$TMPDIR" "-Djna.tmpdir=$TMPDIR" "-Dhadoop.tmp.dir=$TMPDIR/hadoop-$EUID")
  fi
  # Java cannot tell these apart by itself.
  [[ ! -t 1 ]] || jvm_flags+=(-Dtailrace.terminal.out=true)
  [[ ! -t 2 ]] || jvm_flags+=(-Dtailrace.terminal.err=true)
  read -r -d '' -a user_flags <<<"${TAILRACE_JAVA_OPTS:-}" || true
  jvm_flags+=("${user_flags[@]}")
  # The JVM refuses two collectors, where for other flags the last one wins.
  if [[ ! "${jvm_flags[*]} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" =~ \+Use(G1|Parallel|Shenandoah|Z)GC ]]; then
    jvm_flags+=(-XX:+UseSerialGC)
  fi
  # Set by `ctl up` and `ctl demo`, which stop their children in order, also on Ctrl-C.
  if [[ -n ${TAILRACE_TETHERED:-} ]]; then
    unset TAILRACE_TETHERED
    trap '' INT
    set -- io.tailrace.deploy.Tether "$@"
  fi
  local IFS=:
  exec ${dry_run:+echo} "$java" "${jvm_flags[@]}" -cp "${class_path[*]}" "$@"
}
