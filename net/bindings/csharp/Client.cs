using System;
using System.Runtime.InteropServices;

namespace Tickmarch
{
    /// <summary>
    /// A connection to a server. One thread at a time may use it; Dispose gives up the seat.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        private static readonly int UnitBytes = Marshal.SizeOf<Unit>();

        private readonly Native.Handle handle;
        private byte[] scratch = new byte[0];

        /// <summary>Starts to join; Poll does the rest. A token needs no address.</summary>
        public Client(string address, ClientOptions options = null)
            : this(options, (pins, given) => Native.tickmarch_connect(pins.Text(address), ref given))
        {
        }

        private Client(
            ClientOptions options,
            Func<Native.Pins, Native.Options, Native.Handle> connect,
            LocalMatch match = null)
        {
            localMatch = match;
            if (options == null) options = new ClientOptions();
            using (var pins = new Native.Pins())
            {
                var native = new Native.Options
                {
                    Size = Marshal.SizeOf<Native.Options>(),
                    Spectate = options.Spectate ? 1 : 0,
                    Name = pins.Text(options.Name),
                    Match = pins.Text(options.Match),
                    Password = pins.Text(options.Password),
                    ServerKey = pins.Text(options.ServerKey),
                    Token = pins.Text(options.Token),
                    Ticket = pins.Text(options.Ticket),
                    ConnectTimeoutMs = Math.Max(1, Milliseconds(options.ConnectTimeout)),
                    ReconnectTimeoutMs = Math.Max(1, Milliseconds(options.ReconnectTimeout)),
                };
                handle = connect(pins, native);
            }
            if (handle.IsInvalid) throw Native.Error();
        }

        public void Dispose()
        {
            handle.Dispose();
            GC.KeepAlive(localMatch);
        }

        public Status Status => Marshal.PtrToStructure<Status>(Native.tickmarch_status(handle));

        /// <summary>A secret that lets a restarted program take the seat back.</summary>
        public string Ticket => Native.ReadText(Native.tickmarch_ticket(handle));

        /// <summary>Sends and receives, waiting at most 25 ms. Call it each frame.</summary>
        public void Poll(TimeSpan wait = default(TimeSpan))
        {
            if (Native.tickmarch_poll(handle, Milliseconds(wait)) != 0) throw Native.Error();
        }

        /// <summary>Null when there are no more.</summary>
        public ClientEvent NextEvent()
        {
            IntPtr pointer = Native.tickmarch_next_event(handle);
            if (pointer == IntPtr.Zero) return null;
            var native = Marshal.PtrToStructure<Native.Event>(pointer);
            var units = new uint[native.UnitCount];
            Copy(native.Units, units, units.Length * sizeof(uint));
            return new ClientEvent
            {
                Kind = native.Kind,
                Tick = native.Tick,
                Order = native.Order,
                Text = Native.ReadText(native.Text),
                Units = units,
                Notice = native.Notice,
                Cause = native.Cause,
                Area = native.Area,
                Channel = native.Channel,
                Player = native.Player,
                Request = native.Request,
                Name = Native.ReadText(native.Name),
            };
        }

        /// <summary>Returns the number of the order's Accepted or Rejected event.</summary>
        public long Send(Order order)
        {
            if (order == null) throw new ArgumentNullException(nameof(order));
            using (var pins = new Native.Pins())
            {
                Native.Order native = Native.OrderOf(order, pins);
                long number = Native.tickmarch_order(handle, ref native);
                if (number < 0) throw Native.Error();
                return number;
            }
        }

        /// <summary>On a slow link, units here and the player's own are updated first.</summary>
        public void SetCamera(int x, int y, int width, int height) =>
            Native.tickmarch_set_camera(handle, x, y, width, height);

        /// <summary>A byte for each cell, row by row.</summary>
        public byte[] GetTerrain()
        {
            Native.Match native = NativeMatch();
            var cells = new byte[native.Width * native.Height];
            if (cells.Length > 0) Marshal.Copy(native.Terrain, cells, 0, cells.Length);
            GC.KeepAlive(this);
            return cells;
        }

        /// <summary>The highest surface of a 3D level there; 0 on a flat map.</summary>
        public double GetGroundHeight(double x, double y) =>
            Native.tickmarch_ground_height(handle, x, y);

        /// <summary>
        /// Every unit at a recent tick. Returns the count; the array is replaced only if
        /// it is null or too short, so that a frame makes no garbage.
        /// </summary>
        public int GetUnits(uint tick, ref Unit[] units) =>
            ReadUnits(Native.tickmarch_units(handle, tick, out int count), count, ref units);

        /// <summary>Like GetUnits, but smoothed for drawing at Status.RenderTick.</summary>
        public int GetSmoothUnits(double tick, ref Unit[] units) =>
            ReadUnits(Native.tickmarch_smooth_units(handle, tick, out int count), count, ref units);

        /// <summary>
        /// Also gives the way that each unit faces, in radians from +x toward +y.
        /// </summary>
        public int GetUnits(uint tick, ref Unit[] units, ref float[] facings)
        {
            int count = GetUnits(tick, ref units);
            return ReadFacings(count, Native.tickmarch_facings(handle), ref facings);
        }

        public int GetSmoothUnits(double tick, ref Unit[] units, ref float[] facings)
        {
            int count = GetSmoothUnits(tick, ref units);
            return ReadFacings(count, Native.tickmarch_smooth_facings(handle), ref facings);
        }

        /// <summary>The newest; null for an unknown unit.</summary>
        public UnitStatus? GetUnitStatus(uint unit)
        {
            IntPtr pointer = Native.tickmarch_unit_status(handle, unit);
            if (pointer == IntPtr.Zero) return null;
            var native = Marshal.PtrToStructure<Native.UnitStatus>(pointer);
            return new UnitStatus
            {
                Cloaked = native.Cloaked != 0,
                Frozen = native.Frozen != 0,
                Stowed = native.Stowed != 0,
                Carrier = native.Carrier,
                Speed = (float)native.Speed,
                Sight = (float)native.Sight,
                Detection = (float)native.Detection,
                OpenTo = native.OpenTo,
            };
        }

        /// <summary>The newest. It is all 0 for a player of another team.</summary>
        public PlayerStatus GetPlayerStatus(int player) =>
            Marshal.PtrToStructure<PlayerStatus>(Native.tickmarch_player_status(handle, player));

        /// <summary>Null when there are no more. Some may be lost on the way.</summary>
        public Effect NextEffect()
        {
            IntPtr pointer = Native.tickmarch_next_effect(handle);
            if (pointer == IntPtr.Zero) return null;
            var native = Marshal.PtrToStructure<Native.Effect>(pointer);
            return new Effect
            {
                Tick = native.Tick,
                Ticks = native.Ticks,
                Kind = native.Kind,
                Source = native.Source,
                Target = native.Target,
                From = native.From,
                To = native.HasTo != 0 ? native.To : (Point?)null,
                Values = native.Values,
            };
        }

        /// <summary>The newest value of one of Match.FieldNames; null if there is none.</summary>
        public int? GetField(uint unit, int index)
        {
            if (index < 0 || Native.tickmarch_field_name(handle, index) == IntPtr.Zero) return null;
            return ReadField(Native.tickmarch_fields(handle, unit), index);
        }

        /// <summary>The same for Match.PlayerFieldNames; null for another team's player.</summary>
        public int? GetPlayerField(int player, int index)
        {
            if (index < 0 || index >= NativeMatch().PlayerFieldCount) return null;
            return ReadField(Native.tickmarch_player_fields(handle, player), index);
        }

        private int? ReadField(IntPtr values, int index)
        {
            if (values == IntPtr.Zero) return null;
            int value = Marshal.ReadInt32(values, index * sizeof(int));
            GC.KeepAlive(this);
            return value;
        }

        private static uint Milliseconds(TimeSpan time) => checked((uint)time.TotalMilliseconds);

        private Native.Match NativeMatch() =>
            Marshal.PtrToStructure<Native.Match>(Native.tickmarch_match(handle));

        private int ReadUnits(IntPtr source, int count, ref Unit[] units)
        {
            if (units == null || units.Length < count) units = new Unit[count + count / 4];
            Copy(source, units, count * UnitBytes);
            return count;
        }

        private int ReadFacings(int count, IntPtr source, ref float[] facings)
        {
            if (facings == null || facings.Length < count) facings = new float[count + count / 4];
            if (count > 0) Marshal.Copy(source, facings, 0, count);
            GC.KeepAlive(this);
            return count;
        }

        // Copies through a byte array, to avoid unsafe code, which some projects forbid.
        private void Copy(IntPtr source, Array target, int byteCount)
        {
            if (byteCount == 0) return;
            if (scratch.Length < byteCount) scratch = new byte[byteCount * 2];
            Marshal.Copy(source, scratch, 0, byteCount);
            GCHandle pin = GCHandle.Alloc(target, GCHandleType.Pinned);
            Marshal.Copy(scratch, 0, pin.AddrOfPinnedObject(), byteCount);
            pin.Free();
        }
    }
}
