// The structs and functions of match_c.h.
using System;
using System.Runtime.InteropServices;

namespace Tickmarch
{
    internal static class MatchNative
    {
        private const string Library = "tickmarch_match";
        private const CallingConvention C = CallingConvention.Cdecl;

        internal enum Names { Fields, PlayerFields, Orders, Notices }

        internal abstract class AnyHandle : SafeHandle
        {
            protected AnyHandle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;
        }

        internal sealed class PlanHandle : AnyHandle
        {
            protected override bool ReleaseHandle()
            {
                tickmarch_plan_close(handle);
                return true;
            }
        }

        internal sealed class Handle : AnyHandle
        {
            protected override bool ReleaseHandle()
            {
                tickmarch_match_close(handle);
                return true;
            }
        }

        internal sealed class SaveHandle : AnyHandle
        {
            protected override bool ReleaseHandle()
            {
                tickmarch_save_close(handle);
                return true;
            }
        }

        [UnmanagedFunctionPointer(C)]
        private delegate void Print(IntPtr context, IntPtr line);

        /// <summary>Passes a script's lines on, for as long as something refers to it.</summary>
        internal sealed class Printer
        {
            private readonly Print callback;

            public Printer(Action<string> print)
            {
                if (print != null) callback = (context, line) => print(Native.ReadText(line));
            }

            public IntPtr Function =>
                callback == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(callback);
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct PlanOptions
        {
            public int Size, PlayerCount;
            public IntPtr Teams, Mode, Map, Rules, RulesText, Choices;
            public uint MapSize, MapSeed, Units, Ticks;
            public IntPtr Scenario, ScenarioText;
            public int Fog, Graph;
            public IntPtr Print, PrintContext;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct LoadOptions
        {
            public int Size, HasTick;
            public uint Tick;
            public IntPtr Path, Bytes;
            public long ByteCount;
            public IntPtr Plan, Mode, Rules, RulesText, Print, PrintContext;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Orders
        {
            public int Size, Count;
            public IntPtr Units, Kinds, Targets, X, Y, Height, Queued, Data;
            public int DataSize;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal sealed class Status
        {
            public uint Tick, Over, Winners, OrderCount;
            public IntPtr Accepted, Reason, Lost;
            public ulong Seed;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal sealed class Player
        {
            public IntPtr Name, Fields;
            public int Team;
            public BotLevel Bot;
            public int Seatless, Playing;
            public PlayerStatus Status;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal sealed class View
        {
            public uint Tick;
            public int SlotCount;
            public IntPtr Player, Type, Generation, X, Y, Height, Fields, Status, Terrain, Notices;
            public int FieldCount, StatusCount, NoticeCount, TerrainChanged;
        }

        private static TickmarchException Error() =>
            new TickmarchException(Native.ReadText(tickmarch_match_error()));

        internal static int Checked(int result) => result >= 0 ? result : throw Error();

        internal static IntPtr Checked(IntPtr result) =>
            result != IntPtr.Zero ? result : throw Error();

        internal static void Check(AnyHandle made)
        {
            if (made.IsInvalid) throw Error();
        }

        internal static T Read<T>(IntPtr result) => Marshal.PtrToStructure<T>(Checked(result));

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match_error();
        [DllImport(Library, CallingConvention = C)]
        internal static extern PlanHandle tickmarch_plan_create(ref PlanOptions options);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void tickmarch_plan_close(IntPtr plan);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Handle tickmarch_match_create(PlanHandle plan, ulong seed);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Handle tickmarch_match_clone(Handle match);
        [DllImport(Library, CallingConvention = C)]
        internal static extern Handle tickmarch_match_load(ref LoadOptions options);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int tickmarch_match_reset(Handle match, ulong seed);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void tickmarch_match_close(IntPtr match);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int tickmarch_match_set_bot(Handle match, int player, BotLevel level);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int tickmarch_match_order(Handle match, int player, ref Native.Order one);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int tickmarch_match_orders(Handle match, int player, ref Orders orders);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int tickmarch_match_step(Handle match, uint ticks);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match_verdict(Handle match, int order);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match_status(Handle match);
        [DllImport(Library, CallingConvention = C)]
        internal static extern ulong tickmarch_match_hash(Handle match);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match_player(Handle match, int player);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match_view(Handle match, int team);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match_visible(Handle match, int team);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match_info(Handle match);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match_unit_type(Handle match, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_match_name(Handle match, Names list, int index);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int tickmarch_match_record(Handle match, IntPtr path);
        [DllImport(Library, CallingConvention = C)]
        internal static extern SaveHandle tickmarch_match_save(Handle match);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr tickmarch_save_bytes(SaveHandle save, out long count);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int tickmarch_save_write(SaveHandle save, IntPtr path);
        [DllImport(Library, CallingConvention = C)]
        internal static extern void tickmarch_save_close(IntPtr save);
    }
}
