// The calls of Client that are about the match, the lobby and status queries.
using System;
using System.Runtime.InteropServices;

namespace Tickmarch
{
    public sealed partial class Client
    {
        /// <summary>Asks a server without joining it. Blocks until it answers.</summary>
        public static Summary AskSummary(string address, TimeSpan patience)
        {
            IntPtr pointer;
            using (var pins = new Native.Pins())
            {
                pointer = Native.tickmarch_ask_summary(pins.Text(address), Milliseconds(patience));
            }
            if (pointer == IntPtr.Zero) throw Native.Error();
            var native = Marshal.PtrToStructure<Native.Summary>(pointer);
            return new Summary
            {
                Version = Native.ReadText(native.Version),
                NeedsPassword = native.NeedsPassword != 0,
                NeedsToken = native.NeedsToken != 0,
                Draining = native.Draining != 0,
                MaxMatches = native.MaxMatches,
                Matches = Native.ReadEach(native.MatchCount, ReadMatchSummary),
            };
        }

        /// <summary>The answer is a LobbyChanged, Chat, Inspected or Refused event.</summary>
        public void Send(Request request)
        {
            if (request == null) throw new ArgumentNullException(nameof(request));
            using (var pins = new Native.Pins())
            {
                var native = new Native.Request
                {
                    Size = Marshal.SizeOf<Native.Request>(),
                    Kind = request.Kind,
                    Text = pins.Text(request.Text),
                    Seat = request.Seat,
                    Team = request.Team,
                    Unit = request.Unit,
                };
                if (Native.tickmarch_request(handle, ref native) != 0) throw Native.Error();
            }
        }

        public Match GetMatch()
        {
            var native = Marshal.PtrToStructure<Native.Match>(Native.tickmarch_match(handle));
            Match match = Native.ReadMatch(native, i => Native.tickmarch_unit_type(handle, i));
            match.Players = Native.ReadEach(native.PlayerCount, ReadPlayer);
            match.FieldNames = ReadNames(native.FieldCount, Native.tickmarch_field_name);
            match.OrderNames = ReadNames(native.OrderCount, Native.tickmarch_order_name);
            match.NoticeNames = ReadNames(native.NoticeCount, Native.tickmarch_notice_name);
            match.EffectNames = ReadNames(native.EffectCount, Native.tickmarch_effect_name);
            match.PlayerFieldNames =
                ReadNames(native.PlayerFieldCount, Native.tickmarch_player_field_name);
            return match;
        }

        public Lobby GetLobby()
        {
            var native = Marshal.PtrToStructure<Native.Lobby>(Native.tickmarch_lobby(handle));
            return new Lobby
            {
                Match = Native.ReadText(native.Match),
                Mode = Native.ReadText(native.Mode),
                MapName = Native.ReadText(native.MapName),
                Phase = native.Phase,
                Spectators = native.Spectators,
                RemainingMs = native.RemainingMs,
                PausedBy = native.PausedBy,
                MayResume = native.MayResume != 0,
                SpectatorDelayS = native.SpectatorDelayS,
                Debug = native.Debug != 0,
                Seats = Native.ReadEach(native.SeatCount, i => ReadSeat(i, native.ChoiceCount)),
                Choices = Native.ReadEach(native.ChoiceCount, ReadChoice),
                CoOp = native.CoOp != 0,
            };
        }

        public Inspection GetInspection()
        {
            var native = Marshal.PtrToStructure<Native.Inspection>(
                Native.tickmarch_inspection(handle));
            return new Inspection
            {
                Tick = native.Tick,
                QueueDepth = native.QueueDepth,
                OldestWaitTicks = native.OldestWaitTicks,
                TickUs = native.TickUs,
                Unit = native.Unit,
                PathState = Native.ReadText(native.PathState),
                MoveState = Native.ReadText(native.MoveState),
                Corners = Native.ReadPoints(native.Corners, native.CornerCount),
                Route = Native.ReadPoints(native.Route, native.RouteCount),
            };
        }

        private string[] ReadNames(int count, Func<Native.Handle, int, IntPtr> name) =>
            Native.ReadEach(count, index => Native.ReadText(name(handle, index)));

        private Player ReadPlayer(int index)
        {
            var native = Marshal.PtrToStructure<Native.Player>(
                Native.tickmarch_player(handle, index));
            return new Player
            {
                Name = Native.ReadText(native.Name),
                Team = native.Team,
                Bot = native.Bot != 0,
                Seatless = native.Seatless != 0,
            };
        }

        private Seat ReadSeat(int index, int choiceCount)
        {
            var native = Marshal.PtrToStructure<Native.Seat>(Native.tickmarch_seat(handle, index));
            return new Seat
            {
                Name = Native.ReadText(native.Name),
                Occupant = native.Occupant,
                Team = native.Team,
                Ready = native.Ready != 0,
                Connected = native.Connected != 0,
                BotPlaying = native.BotPlaying != 0,
                PausesLeft = native.PausesLeft,
                Picks = Native.ReadEach(choiceCount, i => (int)Marshal.ReadByte(native.Picks, i)),
            };
        }

        private Choice ReadChoice(int index)
        {
            var native = Marshal.PtrToStructure<Native.Choice>(
                Native.tickmarch_choice(handle, index));
            return new Choice
            {
                Name = Native.ReadText(native.Name),
                Options = Native.ReadEach(
                    native.OptionCount,
                    i => Native.ReadText(Marshal.ReadIntPtr(native.Options, i * IntPtr.Size))),
            };
        }

        private static MatchSummary ReadMatchSummary(int index)
        {
            var native = Marshal.PtrToStructure<Native.MatchSummary>(
                Native.tickmarch_summary_match(index));
            return new MatchSummary
            {
                Name = Native.ReadText(native.Name),
                Mode = Native.ReadText(native.Mode),
                MapName = Native.ReadText(native.MapName),
                Phase = native.Phase,
                Seats = native.Seats,
                Players = native.Players,
                Bots = native.Bots,
                Spectators = native.Spectators,
                Tick = native.Tick,
            };
        }
    }
}
