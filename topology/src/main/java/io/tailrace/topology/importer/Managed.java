package io.tailrace.topology.importer;

import static io.tailrace.topology.importer.Note.Kind.CHANGED;
import static io.tailrace.topology.importer.Note.Kind.HOSTS;
import static io.tailrace.topology.importer.Note.Kind.NOT_CARRIED;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.component.AvroSourceType;
import io.tailrace.topology.component.AvroWire;
import io.tailrace.topology.component.ComponentType;
import io.tailrace.topology.component.ExecSourceType;
import io.tailrace.topology.component.HdfsSinkType;
import io.tailrace.topology.component.KafkaSettings;
import io.tailrace.topology.component.Role;
import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.model.Addresses;
import io.tailrace.topology.model.Listening;
import io.tailrace.topology.setting.Secrets;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.setting.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Fits one component to a cluster, which stores no secret and secures its own hops. */
final class Managed {
  private static final Pattern LOGIN_IN_URL = Pattern.compile("(\\w://)[^\\s:/]++:[^\\s@]++@");

  private static final Pattern SECRET_IN_TEXT =
      Pattern.compile(
          "(?i)((?:--(?:password|token|secret) ++|(?:password|passwd|secret|token|api[_-]?key)=|authorization: (?:bearer|basic) )['\"]?)[\\w%+/@!#-][^\\s'\"&;]*+");

  private final Agent agent;
  private final ComponentType type;
  private final String subject;
  private final Component.Builder component;

  private Managed(Agent agent, Role role, Component given, String subject) {
    this.agent = agent;
    this.subject = subject;
    type = role.type(given.getType()).orElseThrow();
    component = given.toBuilder();
  }

  static void adapt(Agent agent) {
    agent.sources.replaceAll(
        source -> new Managed(agent, Role.SOURCE, source, "source " + source.getName()).adapted());
    agent.outlets.replaceAll(
        old ->
            new Outlet(
                new Managed(agent, Role.SINK, old.sink(), "sink " + old.sink().getName()).adapted(),
                old.from(),
                old.filter(),
                old.to(),
                old.failover()));
  }

  private Component adapted() {
    moveKerberos();
    boolean servedTls =
        type.equals(AvroSourceType.TYPE) && Settings.of(component.build()).get(AvroWire.SERVE_TLS);
    if (servedTls) {
      agent.note(
          NOT_CARRIED,
          "%s: its own TLS. Only this topology's nodes can send to it, with the cluster's TLS"
              .formatted(subject));
    }
    if (type.equals(AvroSourceType.TYPE) || sendsOnlyToNodes()) {
      Set.copyOf(component.getSettingsMap().keySet()).stream()
          .filter(name -> name.startsWith("tls."))
          .forEach(component::removeSettings);
    }
    Settings settings = Settings.of(component.build());
    for (Setting<?> setting : type.settings()) {
      if (settings.isSet(setting) && isForFlumeOnly(setting)) {
        leaveOut(setting);
      }
    }
    new TreeMap<>(component.getSettingsMap())
        .forEach((name, value) -> component.putSettings(name, withoutSecrets(name, value)));
    if (type.equals(AvroSourceType.TYPE) && !servedTls) {
      allowPlain();
    }
    keepOnlyAbsolutePositionFile();
    List<Component> interceptors =
        component.getInterceptorsList().stream()
            .map(
                each ->
                    new Managed(
                            agent,
                            Role.INTERCEPTOR,
                            each,
                            subject + ", interceptor " + each.getName())
                        .adapted())
            .toList();
    return component.clearInterceptors().addAllInterceptors(interceptors).build();
  }

  private boolean sendsOnlyToNodes() {
    return type.equals(AvroSinkType.TYPE)
        && agent.outlets.stream()
            .filter(outlet -> outlet.sink().getName().equals(component.getName()))
            .allMatch(outlet -> agent.receivers.keySet().containsAll(outlet.targets()));
  }

  private static boolean isForFlumeOnly(Setting<?> setting) {
    return setting.type() == SettingTypes.FLUME_ONLY_MAP || AvroWire.isForFlumeOnly(setting);
  }

  private void leaveOut(Setting<?> setting) {
    Map<String, Value> keys =
        new TreeMap<>(component.getSettingsOrThrow(setting.name()).getMap().getEntriesMap());
    component.removeSettings(setting.name());
    if (setting.equals(KafkaSettings.TRUSTED_CLIENT)) {
      moveKafkaLogin(keys);
    } else {
      agent.note(
          NOT_CARRIED,
          "%s: %s, which only a Flume file may set".formatted(subject, setting.name()));
    }
  }

  private void moveKafkaLogin(Map<String, Value> keys) {
    String protocol =
        Objects.requireNonNullElse(keys.remove("security.protocol"), Values.of("PLAINTEXT"))
            .getText();
    boolean tls = protocol.toUpperCase(Locale.ROOT).endsWith("SSL");
    List<String> login =
        keys.keySet().stream().filter(key -> key.matches("(sasl|ssl)\\..*")).toList();
    login.forEach(keys::remove);
    if (!keys.isEmpty()) {
      agent.note(
          NOT_CARRIED,
          "%s: the Kafka keys %s, which a topology may not set"
              .formatted(subject, String.join(", ", keys.keySet())));
    }
    if (!login.isEmpty() || protocol.toUpperCase(Locale.ROOT).startsWith("SASL")) {
      List<String> brokers =
          Settings.of(component.build()).get(KafkaSettings.BROKERS).stream()
              .map(broker -> KafkaSettings.SCHEME + broker)
              .toList();
      nameCredential(
          brokers,
          "tls: %s; %s"
              .formatted(
                  tls,
                  login.isEmpty()
                      ? "and the login of Flume's JAAS file, as username and password or as principal and keytab"
                      : "and under secrets, the Flume file's " + String.join(", ", login)));
    } else if (tls) {
      component.putSettings(KafkaSettings.TLS.name(), Values.of(true));
    }
  }

  /** A keytab that the policy lets plans read could also be shipped as a log. */
  private void moveKerberos() {
    Settings settings = Settings.of(component.build());
    if (!type.equals(HdfsSinkType.TYPE) || !settings.isSet(HdfsSinkType.KERBEROS_KEYTAB)) {
      return;
    }
    String folder = settings.get(HdfsSinkType.PATH).fixedPart();
    if (folder.contains("://")) {
      nameCredential(
          List.of(folder),
          "principal: %s; keytab: %s"
              .formatted(
                  settings.find(HdfsSinkType.KERBEROS_PRINCIPAL).orElse(""),
                  settings.get(HdfsSinkType.KERBEROS_KEYTAB)));
      component
          .removeSettings(HdfsSinkType.KERBEROS_PRINCIPAL.name())
          .removeSettings(HdfsSinkType.KERBEROS_KEYTAB.name());
    }
  }

  private void nameCredential(List<String> destinations, String content) {
    String name = NodeNames.unique(type.name() + "-" + component.getName(), new HashSet<>());
    component.putSettings(HdfsSinkType.CREDENTIAL.name(), Values.of(name));
    agent.note(CHANGED, "%s logs in with the credential %s".formatted(subject, name));
    agent.note(
        HOSTS,
        "/etc/tailrace/credentials/%s.yaml with destinations: %s; %s"
            .formatted(name, PolicyLines.list(destinations), content));
  }

  private Value withoutSecrets(String name, Value value) {
    if (value.hasMap()) {
      Map<String, Value> kept = new TreeMap<>();
      new TreeMap<>(value.getMap().getEntriesMap())
          .forEach(
              (key, entry) -> {
                if (Secrets.isSecretName(key) && !type.setting(name).orElseThrow().identifying()) {
                  agent.note(
                      NOT_CARRIED,
                      "%s: %s of %s, which looks like a secret".formatted(subject, key, name));
                } else {
                  kept.put(key, withoutSecrets(name, entry));
                }
              });
      return Values.map(kept);
    }
    if (!value.hasText()) {
      return value;
    }
    String text = value.getText();
    if (Secrets.hasUrlWithPassword(text)) {
      text = LOGIN_IN_URL.matcher(text).replaceAll("$1");
    }
    if (name.equals(ExecSourceType.COMMAND.name()) || text.matches("(?s)https?://.*")) {
      text = SECRET_IN_TEXT.matcher(text).replaceAll("$1" + Secrets.WITHHELD);
    }
    text = Secrets.withoutSecretsInQuery(text);
    if (!text.equals(value.getText()) || text.contains(Secrets.WITHHELD)) {
      agent.note(
          NOT_CARRIED,
          "%s: a secret in %s; keep it in a file on the host, such as a script"
              .formatted(subject, name));
    }
    return Values.of(text);
  }

  private void allowPlain() {
    String name = AvroSourceType.ALLOW_PLAIN.name();
    boolean local = Listening.bind(component.build()).filter(Addresses::isLoopback).isPresent();
    List<String> ranges = local ? List.of("127.0.0.0/8", "::1") : List.of("0.0.0.0/0", "::/0");
    component.putSettings(name, Values.list(ranges.stream().map(Values::of).toList()));
    agent.note(
        CHANGED,
        "%s has %s, since senders may not have moved yet. Narrow it to them, and then take it out"
            .formatted(subject, name));
  }

  /** The service has neither Flume's home nor its working folder. */
  private void keepOnlyAbsolutePositionFile() {
    String name = TaildirSourceType.POSITION_FILE.name();
    if (component.containsSettings(name)
        && !component.getSettingsOrThrow(name).getText().startsWith("/")) {
      component.removeSettings(name);
      agent.note(
          CHANGED,
          "%s no longer keeps Flume's position file current; join with --adopt, or it reads its logs again"
              .formatted(subject));
    }
  }
}
