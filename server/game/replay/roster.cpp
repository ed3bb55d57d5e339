#include "tickmarch/server/game/replay/roster.h"

namespace tickmarch::server {

void Roster::apply(const Note& note) {
  if (note.player == 0 || note.player > sim::kMaxPlayers) return;
  if (note.kind == NoteKind::Joined) seats_[note.player] = {note.player, note.name, false};
  if (note.kind == NoteKind::Bot) seats_.insert({note.player, {note.player, note.name, true}});
}

void Roster::apply(const HostData& data) {
  host_data_[data.id] = data.bytes;
  if (data.bytes.empty()) host_data_.erase(data.id);
}

void Roster::read(const Stretch& stretch, sim::Tick until) {
  for (const Note& note : stretch.notes) {
    if (note.tick <= until) apply(note);
  }
  for (const HostData& data : stretch.host_data) {
    if (data.tick <= until) apply(data);
  }
  if (stretch.label.last_tick > until) return;
  for (const ReplaySeat& seat : stretch.seats) seats_[seat.player] = seat;
}

void Roster::write(Stretch& stretch) const {
  stretch.seats = seats();
  for (const auto& [id, bytes] : host_data_)
    stretch.host_data.push_back({stretch.label.last_tick, id, bytes});
}

std::vector<ReplaySeat> Roster::seats() const {
  std::vector<ReplaySeat> seats;
  seats.reserve(seats_.size());
  for (const auto& [player, seat] : seats_) seats.push_back(seat);
  return seats;
}

}  // namespace tickmarch::server
