#include <fmt/core.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "tickmarch/server/http/http.h"
#include "tickmarch/server/log/escape.h"

namespace tickmarch::server {
namespace {

using prometheus::MetricType;

constexpr std::chrono::seconds kLongestSilence{15};

class Metrics {
 public:
  template <class Number>
  void counter(const char* name, const char* help, Number value) {
    add(name, help, MetricType::Counter).counter.value = static_cast<double>(value);
  }
  template <class Number>
  void gauge(const char* name, const char* help, Number value) {
    add(name, help, MetricType::Gauge).gauge.value = static_cast<double>(value);
  }
  prometheus::ClientMetric& add(const char* name, const char* help, MetricType type) {
    families_.push_back({std::string("tickmarch_") + name, help, type, {}});
    return families_.back().metric.emplace_back();
  }
  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

void add_ticks(Metrics& metrics, const ServerStatus& status) {
  const Totals& totals = status.totals;
  auto& histogram = metrics
                        .add("tick_duration_seconds", "Time to simulate, record and send a tick.",
                             MetricType::Histogram)
                        .histogram;
  for (std::size_t i = 0; i < totals.ticks_by_bucket.size(); ++i) {
    histogram.sample_count += totals.ticks_by_bucket[i];
    const bool last = i == kTickBucketsMs.size();
    histogram.bucket.push_back(
        {histogram.sample_count,
         last ? std::numeric_limits<double>::infinity() : kTickBucketsMs[i] / 1000});
  }
  histogram.sample_sum = status.tick_ms.mean / 1000 * static_cast<double>(histogram.sample_count);
  metrics.counter("ticks_late_total", "Ticks that began a whole tick late.", totals.late_ticks);
  metrics.counter("ticks_given_up_total", "Ticks' worth of time by which matches ran slow.",
                  totals.ticks_given_up);
  metrics.gauge("path_queue_depth", "Requests waiting for a route.", status.path_queue_depth);
  metrics.gauge("path_wait_p99_ticks", "Wait for a route in this match, 99th percentile.",
                status.path_wait_p99_ticks);
  metrics.gauge("path_wait_max_ticks", "Longest wait for a route in this match.",
                status.path_wait_max_ticks);
}

void add_clients(Metrics& metrics, const ServerStatus& status) {
  int players = 0, spectators = 0;
  double worst_loss = 0;
  for (const ClientStatus& client : status.clients) {
    if (!client.connected) continue;
    ++(client.seat.player == 0 ? spectators : players);
    worst_loss = std::max(worst_loss, client.link.loss);
  }
  const Totals& totals = status.totals;
  const net::HostCounters& network = status.network;
  metrics.gauge("players", "Connected players.", players);
  metrics.gauge("spectators", "Connected spectators.", spectators);
  metrics.gauge("worst_loss_ratio", "Recent loss of the worst connection.", worst_loss);
  metrics.counter("joins_total", "Clients admitted.", totals.joins);
  metrics.counter("joins_refused_total", "Clients refused.",
                  totals.joins_refused + network.joins_refused);
  metrics.counter("orders_accepted_total", "Orders applied.", totals.orders_accepted);
  metrics.counter("orders_rejected_total", "Orders that were invalid or came too fast.",
                  totals.orders_rejected + network.orders_throttled);
  metrics.counter("received_bytes_total", "UDP payload received.", network.bytes_received);
  metrics.counter("sent_bytes_total", "UDP payload sent.", network.bytes_sent);
  metrics.counter("datagrams_received_total", "Datagrams received.", network.datagrams_received);
  metrics.counter("datagrams_sent_total", "Datagrams sent.", network.datagrams_sent);
  metrics.counter("datagrams_malformed_total", "Datagrams dropped as junk.",
                  network.datagrams_malformed);
  metrics.counter("datagrams_throttled_total", "Datagrams dropped by a rate limit.",
                  network.datagrams_throttled);
}

std::string spread_json(const ServerStatus::Spread& spread) {
  return fmt::format(R"({{"mean": {:.3f}, "p50": {:.3f}, "p99": {:.3f}, "max": {:.3f}}})",
                     spread.mean, spread.p50, spread.p99, spread.max);
}

}  // namespace

bool is_healthy(const ServerStatus& status, net::Time now) {
  return status.taken == net::Time() || now - status.taken < kLongestSilence;
}

bool is_ready(const ServerStatus& status, net::Time now) {
  return status.taken != net::Time() && is_healthy(status, now) &&
         status.phase != ServerStatus::Phase::Stopping;
}

std::string status_json(const ServerStatus& status) {
  constexpr std::array kPhases = {"waiting", "playing", "stopping"};
  std::string clients;
  for (const ClientStatus& client : status.clients) {
    clients += fmt::format(
        R"({}{{"player": {}, "team": {}, "name": {}, "connected": {}, "round_trip_ms": {:.1f}, )"
        R"("loss": {:.3f}}})",
        clients.empty() ? "" : ", ", client.seat.player, client.seat.team, json_text(client.name),
        client.connected, client.link.round_trip_ms, client.link.loss);
  }
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? "null" : json_text(text);
  };
  return fmt::format(
      R"({{"version": "{}", "state": "{}", "map": {}, "tick": {}, "units": {}, "seats": {}, )"
      R"("clients": [{}], "matches": {}, )"
      R"("tick_ms": {}, "late_ms": {}, )"
      R"("replay": {}, "replay_trouble": {}}})"
      "\n",
      TICKMARCH_VERSION, kPhases[static_cast<std::size_t>(status.phase)], json_text(status.map),
      status.tick, status.units, status.seats, clients, status.totals.matches_started,
      spread_json(status.tick_ms), spread_json(status.late_ms),
      text_or_null(std::filesystem::path(status.replay).filename()),
      text_or_null(status.replay_trouble));
}

std::string metrics_text(const ServerStatus& status) {
  Metrics metrics;
  metrics.counter("matches_total", "Matches begun.", status.totals.matches_started);
  metrics.gauge("units", "Units in the match.", status.units);
  metrics.counter("replay_faults_total", "Failed, slow or dropped writes of replays.",
                  status.totals.replay_faults);
  add_ticks(metrics, status);
  add_clients(metrics, status);
  return metrics.text();
}

}  // namespace tickmarch::server
