package io.tailrace.agent.standalone.metrics;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import io.tailrace.agent.runtime.PlanRunner;
import io.tailrace.monitoring.HttpPort;
import io.tailrace.monitoring.Page;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.flume.FlumeAgent;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Flume's JSON endpoint, which {@code -Dflume.monitoring.type=http} turns on. */
public final class MetricsServer {
  private static final Logger LOG = LoggerFactory.getLogger(MetricsServer.class);
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();
  private static final String HTTP_CLASS =
      "org.apache.flume.instrumentation.http.HTTPMetricsServer";

  private final PlanRunner runner;
  private final Supplier<FlumeAgent> keys;
  private final long startMillis = System.currentTimeMillis();

  private MetricsServer(PlanRunner runner, Supplier<FlumeAgent> keys) {
    this.runner = runner;
    this.keys = keys;
  }

  /** Serves until the process ends. As in Flume, events flow even if it cannot. */
  public static void startIfAsked(PlanRunner runner, Supplier<FlumeAgent> keys) {
    String type = System.getProperty("flume.monitoring.type", "");
    if (!type.equalsIgnoreCase("http") && !type.equals(HTTP_CLASS)) {
      if (!type.isEmpty()) {
        LOG.warn(
            "-Dflume.monitoring.type can be http, not {}; --metrics PORT serves Prometheus", type);
      }
      return;
    }
    String host = System.getProperty("flume.monitoring.bind", "0.0.0.0");
    String port = System.getProperty("flume.monitoring.port", "41414").strip();
    try {
      InetSocketAddress address = new InetSocketAddress(host, Integer.parseInt(port));
      HttpPort http = new HttpPort(address, new MetricsServer(runner, keys)::answer);
      LOG.info("Serving metrics at http://{}:{}/metrics", host, http.port());
    } catch (IOException | IllegalArgumentException e) {
      LOG.error("Cannot serve metrics on {}:{}: {}", host, port, e.getMessage());
    }
  }

  private Page answer(String method, String path) {
    if (!Set.of("GET", "HEAD", "POST").contains(method)) {
      return Page.plain(HttpURLConnection.HTTP_FORBIDDEN, "forbidden");
    } else if (path.equals("/")) {
      return Page.of("text/html", "<a href=\"./metrics\">Metrics</a>\n");
    }
    return path.equalsIgnoreCase("/metrics") ? Page.of("application/json", json()) : Page.NOT_FOUND;
  }

  private String json() {
    List<ComponentReport> reports =
        runner.report().stream().flatMap(report -> report.getComponentsList().stream()).toList();
    Plan plan = runner.plans().stream().findFirst().orElse(Plan.getDefaultInstance());
    return GSON.toJson(FlumeMetrics.of(plan, keys.get(), reports, startMillis)) + "\n";
  }
}
