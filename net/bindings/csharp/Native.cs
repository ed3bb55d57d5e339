// The structs and functions of client_c.h.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickmarch
{
    internal static class Native
    {
        private const string Library = "tickmarch_client";
        private const CallingConvention C = CallingConvention.Cdecl;

        internal sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                tickmarch_close(handle);
                return true;
            }
        }

        /// <summary>Pins arrays and UTF-8 text in memory for the length of a call.</summary>
        internal sealed class Pins : IDisposable
        {
            private readonly List<GCHandle> pins = new List<GCHandle>();

            public IntPtr Array(Array array)
            {
                if (array == null) return IntPtr.Zero;
                GCHandle pin = GCHandle.Alloc(array, GCHandleType.Pinned);
                pins.Add(pin);
                return pin.AddrOfPinnedObject();
            }

            public IntPtr Text(string text)
            {
                if (text == null) return IntPtr.Zero;
                if (text.IndexOf('\0') >= 0) throw new ArgumentException("a null character in text");
                return Array(Encoding.UTF8.GetBytes(text + "\0"));
            }

            public void Dispose() => pins.ForEach(pin => pin.Free());
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Options
        {
            public int Size, Spectate;
            public IntPtr Name, Match, Password, ServerKey, Token, Ticket;
            public uint ConnectTimeoutMs, ReconnectTimeoutMs;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Order
        {
            public int Size;
            public OrderKind Kind;
            public IntPtr Units, Data;
            public int UnitCount, DataSize, Queued;
            public uint Target;
            public double X, Y, Height, FacingX, FacingY;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal sealed class Event
        {
            public EventKind Kind;
            public uint Tick;
            public long Order;
            public IntPtr Text, Units;
            public int UnitCount;
            public NoticeKind Notice;
            public Cause Cause;
            public Area Area;
            public Channel Channel;
            public int Player;
            public RequestKind Request;
            public IntPtr Name;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal sealed class Match
        {
            public IntPtr MapName, Terrain;
            public int Width, Height, TicksPerSecond, UnitTypeCount, FieldCount;
            public uint UnitIdFields;
            public IntPtr Mode, Rules, Starts;
            public int StartCount, PlayerCount, OrderCount, NoticeCount, PlayerFieldCount;
            public int Fog, Navmesh, Speed, EffectCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct UnitType
        {
            public IntPtr Name;
            public double Radius, Speed, Sight;
            public int Size, Flies, SizeY, Gate;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Player
        {
            public IntPtr Name;
            public int Team, Bot, Seatless;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct UnitStatus
        {
            public int Cloaked, Frozen, Stowed;
            public uint Carrier;
            public double Speed, Sight, Detection;
            public uint OpenTo;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal sealed class Effect
        {
            public uint Tick, Ticks;
            public int Kind;
            public uint Source, Target;
            public int HasTo;
            public Point From, To;
            [MarshalAs(UnmanagedType.ByValArray, SizeConst = 4)] public int[] Values;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Request
        {
            public int Size;
            public RequestKind Kind;
            public IntPtr Text;
            public int Seat, Team;
            public uint Unit;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Lobby
        {
            public IntPtr Match, Mode, MapName;
            public Phase Phase;
            public int SeatCount, Spectators;
            public uint RemainingMs;
            public int PausedBy, MayResume;
            public uint SpectatorDelayS;
            public int Debug, ChoiceCount, CoOp;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Choice
        {
            public IntPtr Name, Options;
            public int OptionCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Seat
        {
            public IntPtr Name;
            public Occupant Occupant;
            public int Team, Ready, Connected, BotPlaying, PausesLeft;
            public IntPtr Picks;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Inspection
        {
            public IntPtr PathState, MoveState, Corners, Route;
            public int CornerCount, RouteCount;
            public uint Tick, QueueDepth, OldestWaitTicks, TickUs, Unit;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Summary
        {
            public IntPtr Version;
            public int NeedsPassword, NeedsToken, Draining, MaxMatches, MatchCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct MatchSummary
        {
            public IntPtr Name, Mode, MapName;
            public Phase Phase;
            public int Seats, Players, Bots, Spectators;
            public uint Tick;
        }

        internal static T[] ReadEach<T>(int count, Func<int, T> read)
        {
            var values = new T[count];
            for (int i = 0; i < count; i++) values[i] = read(i);
            return values;
        }

        internal static Order OrderOf(Tickmarch.Order order, Pins pins) => new Order
        {
            Size = Marshal.SizeOf<Order>(),
            Kind = order.Kind,
            Units = pins.Array(order.Units),
            UnitCount = order.Units?.Length ?? 0,
            Data = pins.Array(order.Data),
            DataSize = order.Data?.Length ?? 0,
            Queued = order.Queued ? 1 : 0,
            Target = order.Target,
            X = order.X,
            Y = order.Y,
            Height = order.Height,
            FacingX = order.FacingX,
            FacingY = order.FacingY,
        };

        // Without the players and the names.
        internal static Tickmarch.Match ReadMatch(Match native, Func<int, IntPtr> unitType) =>
            new Tickmarch.Match
            {
                MapName = ReadText(native.MapName),
                Width = native.Width,
                Height = native.Height,
                TicksPerSecond = native.TicksPerSecond,
                UnitIdFields = native.UnitIdFields,
                Mode = ReadText(native.Mode),
                Rules = ReadText(native.Rules),
                Fog = native.Fog != 0,
                Navmesh = native.Navmesh != 0,
                Speed = native.Speed,
                Starts = ReadPoints(native.Starts, native.StartCount),
                UnitTypes = ReadEach(native.UnitTypeCount, i => ReadUnitType(unitType(i))),
            };

        private static Tickmarch.UnitType ReadUnitType(IntPtr pointer)
        {
            var native = Marshal.PtrToStructure<UnitType>(pointer);
            return new Tickmarch.UnitType
            {
                Name = ReadText(native.Name),
                Radius = native.Radius,
                Speed = native.Speed,
                Sight = native.Sight,
                Size = native.Size,
                Flies = native.Flies != 0,
                SizeY = native.SizeY,
                Gate = native.Gate != 0,
            };
        }

        internal static Point[] ReadPoints(IntPtr start, int count) =>
            ReadEach(count, i => Marshal.PtrToStructure<Point>(start + i * Marshal.SizeOf<Point>()));

        internal static string ReadText(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        internal static TickmarchException Error() =>
            new TickmarchException(ReadText(tickmarch_error()));

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_error();
        [DllImport(Library, CallingConvention = C)]
        internal static extern Handle tickmarch_connect(IntPtr address, ref Options options);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void tickmarch_close(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int tickmarch_poll(Handle client, uint waitMs);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_next_event(Handle client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern long tickmarch_order(Handle client, ref Order order);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void tickmarch_set_camera(Handle client, int x, int y, int w, int h);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_status(Handle client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_ticket(Handle client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match(Handle client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern double tickmarch_ground_height(Handle client, double x, double y);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_unit_type(Handle client, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_field_name(Handle client, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_units(Handle client, uint tick, out int count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_smooth_units(Handle client, double at, out int count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_fields(Handle client, uint unit);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_player_fields(Handle client, int player);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_facings(Handle client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_smooth_facings(Handle client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_unit_status(Handle client, uint unit);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_player_status(Handle client, int player);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_next_effect(Handle client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_effect_name(Handle client, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_choice(Handle client, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_player(Handle client, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_order_name(Handle client, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_notice_name(Handle client, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_player_field_name(Handle client, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_seat(Handle client, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int tickmarch_request(Handle client, ref Request request);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_lobby(Handle client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_inspection(Handle client);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_ask_summary(IntPtr address, uint patienceMs);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_summary_match(int index);
    }
}
