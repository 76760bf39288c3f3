package io.tailrace.agent.plugin;

import com.google.protobuf.ByteString;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.interceptor.Interceptor;
import io.tailrace.agent.interceptor.InterceptorContext;
import io.tailrace.agent.plugin.NativePlugins.Found;
import io.tailrace.agent.policy.Enforcer;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.policy.Permit;
import io.tailrace.agent.sink.Ledger;
import io.tailrace.agent.sink.Sink;
import io.tailrace.agent.sink.SinkContext;
import io.tailrace.agent.sink.SinkFactory;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.proto.control.Finding;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.component.PluginTypes;
import io.tailrace.topology.plan.Plans;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The components whose code the host has installed. Nothing is loaded until a plan names one. */
public final class Plugins {
  private final HostPolicy policy;
  private final FlumePlugins flumes;
  private final NativePlugins natives;

  public Plugins(PluginPlaces places, HostPolicy policy, Enforcer enforcer) {
    this.policy = policy;
    flumes = new FlumePlugins(places);
    natives = new NativePlugins(places, enforcer);
  }

  /** The plug-ins of a valid plan that are missing, or that refuse their settings. */
  public List<Finding> refusals(Plan plan) {
    List<Finding> found = new ArrayList<>();
    for (Component source : Plans.sources(plan).toList()) {
      refusal(source, Plugin.OfSource.class, source).ifPresent(found::add);
      for (Component interceptor : source.getInterceptorsList()) {
        refusal(interceptor, Plugin.OfInterceptor.class, source).ifPresent(found::add);
      }
    }
    Plans.sinks(plan)
        .forEach(sink -> refusal(sink, Plugin.OfSink.class, sink).ifPresent(found::add));
    return found;
  }

  public Interceptor flumeInterceptor(InterceptorContext context) throws IOException {
    return flumes.open(context);
  }

  public Interceptor interceptor(InterceptorContext context) throws IOException {
    Found<Plugin.OfInterceptor> found =
        natives.find(Plugin.OfInterceptor.class, context.settings());
    Interceptor interceptor = found.plugin().open(context.with(found.settings()));
    return new PermittedInterceptor(interceptor, found.permit());
  }

  public Source source(SourceContext context) throws IOException {
    Found<Plugin.OfSource> found = natives.find(Plugin.OfSource.class, context.settings());
    Source source = found.plugin().open(context.with(found.settings()), policy);
    return found.permit().guard(source);
  }

  public SinkFactory sinks() {
    return new SinkFactory() {
      @Override
      public Sink open(SinkContext context, Ledger ledger) throws IOException {
        Bound sink = bind(context);
        return sink.permit().guard(sink.factory().open(sink.context(), ledger));
      }

      @Override
      public boolean recover(SinkContext context, ByteString state) throws IOException {
        Bound sink = bind(context);
        return sink.factory().recover(sink.context(), state);
      }

      @Override
      public Optional<String> probe(SinkContext context) throws IOException {
        Bound sink = bind(context);
        return sink.factory().probe(sink.context());
      }
    };
  }

  private Bound bind(SinkContext context) throws IOException {
    Found<Plugin.OfSink> found = natives.find(Plugin.OfSink.class, context.settings());
    return new Bound(
        found.plugin().factory(policy), context.with(found.settings()), found.permit());
  }

  private Optional<Finding> refusal(
      Component component, Class<? extends Plugin> kind, Component owner) {
    try {
      if (component.getType().equals(PluginTypes.NATIVE.name())) {
        natives.find(kind, Settings.of(component));
      } else if (component.getType().equals(PluginTypes.FLUME_INTERCEPTOR.name())) {
        flumes.check(Settings.of(component));
      }
      return Optional.empty();
    } catch (IOException | RuntimeException e) {
      return Optional.of(
          Finding.newBuilder()
              .setComponent(owner.getName())
              .setCause(Printable.of(Causes.of(e)))
              .build());
    }
  }

  private record Bound(SinkFactory factory, SinkContext context, Permit permit) {}
}
