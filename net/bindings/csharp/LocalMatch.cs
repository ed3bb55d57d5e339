// A match in the game's own process, over libtickmarch_match. See docs/library.md.
using System;
using System.Runtime.InteropServices;
using static Tickmarch.MatchNative;

namespace Tickmarch
{
    /// <summary>
    /// A prepared map with its mode, rules and seats. Any number of threads may use it at once,
    /// and its matches outlive it.
    /// </summary>
    public sealed class Plan : IDisposable
    {
        internal readonly PlanHandle Handle;
        internal readonly Printer Printer;

        /// <summary>Reads the files and prepares the map, which is the slow part.</summary>
        public Plan(PlanOptions options = null)
        {
            if (options == null) options = new PlanOptions();
            int seats = options.PlayerCount;
            if (seats == 0) seats = options.Teams?.Length ?? options.Choices?.Length ?? 0;
            if ((options.Teams?.Length ?? seats) != seats ||
                (options.Choices?.Length ?? seats) != seats)
            {
                throw new ArgumentException("Teams and Choices need one entry for each seat");
            }
            Printer = new Printer(options.Print);
            using (var pins = new Native.Pins())
            {
                var native = new MatchNative.PlanOptions
                {
                    Size = Marshal.SizeOf<MatchNative.PlanOptions>(),
                    PlayerCount = seats,
                    Teams = pins.Array(options.Teams),
                    Mode = pins.Text(options.Mode),
                    Map = pins.Text(options.Map),
                    Rules = pins.Text(options.Rules),
                    RulesText = pins.Text(options.RulesText),
                    MapSize = options.MapSize,
                    MapSeed = options.MapSeed,
                    Units = options.Units,
                    Ticks = options.Ticks,
                    Scenario = pins.Text(options.Scenario),
                    ScenarioText = pins.Text(options.ScenarioText),
                    Fog = options.Fog == null ? 0 : options.Fog.Value ? 1 : 2,
                    Graph = options.Navmesh == null ? 0 : options.Navmesh.Value ? 2 : 1,
                    Print = Printer.Function,
                };
                if (options.Choices != null)
                    native.Choices = pins.Array(Array.ConvertAll(options.Choices, pins.Text));
                Handle = tickmarch_plan_create(ref native);
            }
            Check(Handle);
        }

        public void Dispose() => Handle.Dispose();
    }

    /// <summary>A copy of a match's state, which another thread may encode and write.</summary>
    public sealed class Save : IDisposable
    {
        private readonly SaveHandle handle;
        private readonly Printer printer;  // encoding loads the script again

        internal Save(SaveHandle made, Printer printer)
        {
            this.printer = printer;
            handle = made;
            Check(handle);
        }

        public void Dispose() => handle.Dispose();

        /// <summary>The contents of a .tmr file.</summary>
        public byte[] GetBytes()
        {
            IntPtr source = Checked(tickmarch_save_bytes(handle, out long count));
            var bytes = new byte[count];
            Marshal.Copy(source, bytes, 0, bytes.Length);
            GC.KeepAlive(this);
            return bytes;
        }

        /// <summary>A write that fails or is cut short leaves an earlier file as it was.</summary>
        public void Write(string path)
        {
            using (var pins = new Native.Pins())
                Checked(tickmarch_save_write(handle, pins.Text(path)));
            GC.KeepAlive(printer);
        }
    }

    /// <summary>A match that the game steps itself. One thread at a time may use it.</summary>
    public sealed class LocalMatch : IDisposable
    {
        internal readonly Handle Handle;
        private readonly Printer printer;
        private Match description;

        public LocalMatch(Plan plan, ulong seed = 1)
        {
            if (plan == null) throw new ArgumentNullException(nameof(plan));
            printer = plan.Printer;
            Handle = tickmarch_match_create(plan.Handle, seed);
            Check(Handle);
        }

        private LocalMatch(Handle made, Printer printer)
        {
            Handle = made;
            Check(Handle);
            this.printer = printer;
        }

        /// <summary>Goes on from a save or a replay.</summary>
        public static LocalMatch Load(string path, LoadOptions options = null) =>
            Load(path, null, options ?? new LoadOptions());

        public static LocalMatch Load(byte[] bytes, LoadOptions options = null) =>
            Load(null, bytes, options ?? new LoadOptions());

        public void Dispose() => Handle.Dispose();

        /// <summary>With its bots, and the orders that wait for the next step.</summary>
        public LocalMatch Clone() => new LocalMatch(tickmarch_match_clone(Handle), printer);

        /// <summary>Begins again, with fresh bots in the same seats.</summary>
        public void Reset(ulong seed) => Checked(tickmarch_match_reset(Handle, seed));

        public void SetBot(int player, BotLevel level = BotLevel.Hard) =>
            Checked(tickmarch_match_set_bot(Handle, player, level));

        /// <summary>Queues it for the next step. Returns its number for GetVerdict.</summary>
        public int Send(int player, Order order)
        {
            if (order == null) throw new ArgumentNullException(nameof(order));
            using (var pins = new Native.Pins())
            {
                Native.Order native = Native.OrderOf(order, pins);
                return Checked(tickmarch_match_order(Handle, player, ref native));
            }
        }

        /// <summary>Returns the number of the first.</summary>
        public int Send(int player, OrderArrays orders)
        {
            if (orders == null) throw new ArgumentNullException(nameof(orders));
            using (var pins = new Native.Pins())
            {
                Func<Array, IntPtr> pin = array => Pin(array, orders.Count, pins);
                var native = new Orders
                {
                    Size = Marshal.SizeOf<Orders>(),
                    Count = orders.Count,
                    Units = pin(orders.Units),
                    Kinds = pin(orders.Kinds),
                    Targets = pin(orders.Targets),
                    X = pin(orders.X),
                    Y = pin(orders.Y),
                    Height = pin(orders.Height),
                    Queued = pin(orders.Queued),
                    Data = Pin(orders.Data, (long)orders.Count * orders.DataSize, pins),
                    DataSize = orders.DataSize,
                };
                return Checked(tickmarch_match_orders(Handle, player, ref native));
            }
        }

        /// <summary>Returns how many ticks passed, which is fewer if the match ends.</summary>
        public int Step(int ticks = 1) =>
            Checked(tickmarch_match_step(Handle, checked((uint)ticks)));

        /// <summary>Why that order of the last step was refused; empty if it was not.</summary>
        public string GetVerdict(int order) => Text(tickmarch_match_verdict(Handle, order));

        public MatchStatus GetStatus()
        {
            var native = Read<MatchNative.Status>(tickmarch_match_status(Handle));
            return new MatchStatus
            {
                Tick = native.Tick,
                Over = native.Over != 0,
                Reason = Text(native.Reason),
                Winners = native.Winners,
                Lost = Text(native.Lost),
                Seed = native.Seed,
            };
        }

        /// <summary>Of the whole state.</summary>
        public ulong GetHash()
        {
            ulong hash = tickmarch_match_hash(Handle);
            if (hash == 0) Checked(tickmarch_match_status(Handle));
            return hash;
        }

        /// <summary>Players count from 1.</summary>
        public MatchPlayer GetPlayer(int player)
        {
            var fields = new int[GetMatch().PlayerFieldNames.Length];
            var native = Read<MatchNative.Player>(tickmarch_match_player(Handle, player));
            if (fields.Length > 0) Marshal.Copy(native.Fields, fields, 0, fields.Length);
            GC.KeepAlive(this);
            return new MatchPlayer
            {
                Team = native.Team,
                Bot = native.Bot,
                Playing = native.Playing != 0,
                Status = native.Status,
                Fields = fields,
            };
        }

        /// <summary>Fills `view`, or a new one. Team 0 sees everything.</summary>
        public TeamView GetView(int team, TeamView view = null)
        {
            if (view == null) view = new TeamView();
            view.Read(Read<View>(tickmarch_match_view(Handle, team)));
            GC.KeepAlive(this);
            return view;
        }

        /// <summary>A byte for each cell, row by row, as the team knows it.</summary>
        public byte[] GetTerrain(int team, byte[] cells = null) =>
            ReadCells(Read<View>(tickmarch_match_view(Handle, team)).Terrain, cells);

        /// <summary>The same, with 1 for each cell that the team sees now.</summary>
        public byte[] GetVisible(int team, byte[] cells = null) =>
            ReadCells(Checked(tickmarch_match_visible(Handle, team)), cells);

        /// <summary>What never changes. Its Players are as they were at the first call.</summary>
        public Match GetMatch()
        {
            if (description != null) return description;
            var native = Read<Native.Match>(tickmarch_match_info(Handle));
            Match match = Native.ReadMatch(native, i => tickmarch_match_unit_type(Handle, i));
            match.Players = Native.ReadEach(native.PlayerCount, ReadPlayer);
            match.FieldNames = ReadNames(Names.Fields, native.FieldCount);
            match.PlayerFieldNames = ReadNames(Names.PlayerFields, native.PlayerFieldCount);
            match.OrderNames = ReadNames(Names.Orders, native.OrderCount);
            match.NoticeNames = ReadNames(Names.Notices, native.NoticeCount);
            match.EffectNames = new string[0];
            return description = match;
        }

        /// <summary>Records a replay to a new file, from the present tick.</summary>
        public void Record(string path)
        {
            if (path == null) throw new ArgumentNullException(nameof(path));
            using (var pins = new Native.Pins())
                Checked(tickmarch_match_record(Handle, pins.Text(path)));
        }

        /// <summary>Throws if any of the replay could not be written.</summary>
        public void StopRecording() => Checked(tickmarch_match_record(Handle, IntPtr.Zero));

        /// <summary>Only copies the state, and leaves the slow part to the Save.</summary>
        public Save Save() => new Save(tickmarch_match_save(Handle), printer);

        private static LocalMatch Load(string path, byte[] bytes, LoadOptions options)
        {
            var printer = new Printer(options.Print);
            PlanHandle plan = options.Plan?.Handle;
            bool held = false;
            plan?.DangerousAddRef(ref held);
            try
            {
                using (var pins = new Native.Pins())
                {
                    var native = new MatchNative.LoadOptions
                    {
                        Size = Marshal.SizeOf<MatchNative.LoadOptions>(),
                        HasTick = options.Tick.HasValue ? 1 : 0,
                        Tick = options.Tick ?? 0,
                        Path = pins.Text(path),
                        Bytes = pins.Array(bytes),
                        ByteCount = bytes?.Length ?? 0,
                        Plan = plan?.DangerousGetHandle() ?? IntPtr.Zero,
                        Mode = pins.Text(options.Mode),
                        Rules = pins.Text(options.Rules),
                        RulesText = pins.Text(options.RulesText),
                        Print = printer.Function,
                    };
                    return new LocalMatch(tickmarch_match_load(ref native), printer);
                }
            }
            finally
            {
                if (held) plan.DangerousRelease();
            }
        }

        private static IntPtr Pin(Array array, long length, Native.Pins pins) =>
            array == null || array.Length >= length
                ? pins.Array(array)
                : throw new ArgumentException("an array is too short for Count orders");

        private string Text(IntPtr result)
        {
            string text = Native.ReadText(Checked(result));
            GC.KeepAlive(this);
            return text;
        }

        private string[] ReadNames(Names list, int count) =>
            Native.ReadEach(count, index => Text(tickmarch_match_name(Handle, list, index)));

        private Player ReadPlayer(int index)
        {
            var native = Read<MatchNative.Player>(tickmarch_match_player(Handle, index + 1));
            return new Player
            {
                Name = Text(native.Name),
                Team = native.Team,
                Bot = native.Bot != BotLevel.None || native.Seatless != 0,
                Seatless = native.Seatless != 0,
            };
        }

        private byte[] ReadCells(IntPtr source, byte[] cells)
        {
            int count = GetMatch().Width * GetMatch().Height;
            if (cells == null || cells.Length < count) cells = new byte[count];
            Marshal.Copy(source, cells, 0, count);
            GC.KeepAlive(this);
            return cells;
        }
    }
}
