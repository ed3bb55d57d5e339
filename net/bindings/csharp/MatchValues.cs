// What a LocalMatch takes and returns. match_c.h has the defaults and the details.
using System;
using System.Runtime.InteropServices;

namespace Tickmarch
{
    public enum BotLevel { None, Hard, Easy }

    /// <summary>Indices into TeamView.Status.</summary>
    public enum StatusColumn { Facing, Flags, Speed, Sight, Detection, Carrier, OpenTo }

    /// <summary>What is left unset has its default.</summary>
    public sealed class PlanOptions
    {
        /// <summary>"skirmish", "sandbox", or the path of a .lua file.</summary>
        public string Mode { get; set; }
        public string Map { get; set; }
        public string Rules { get; set; }
        public string RulesText { get; set; }
        /// <summary>By default, as many as Teams or Choices has, or else 2.</summary>
        public int PlayerCount { get; set; }
        public byte[] Teams { get; set; }
        /// <summary>For each seat null, or words such as "faction=orcs hero=mage".</summary>
        public string[] Choices { get; set; }
        public uint MapSize { get; set; }
        public uint MapSeed { get; set; }
        public uint Units { get; set; }
        /// <summary>The path of a scenario, which takes the place of all the above.</summary>
        public string Scenario { get; set; }
        public string ScenarioText { get; set; }
        public uint Ticks { get; set; }
        public bool? Fog { get; set; }
        public bool? Navmesh { get; set; }
        /// <summary>Takes each line that a script prints. It must not throw.</summary>
        public Action<string> Print { get; set; }
    }

    public sealed class LoadOptions
    {
        /// <summary>By default the last.</summary>
        public uint? Tick { get; set; }
        /// <summary>Its prepared map is shared if it fits, which is much quicker.</summary>
        public Plan Plan { get; set; }
        /// <summary>This and the rules are for going on with changed ones.</summary>
        public string Mode { get; set; }
        public string Rules { get; set; }
        public string RulesText { get; set; }
        public Action<string> Print { get; set; }
    }

    /// <summary>Orders of one unit each. Any array but Units may be null.</summary>
    public sealed class OrderArrays
    {
        public int Count { get; set; }
        public uint[] Units { get; set; }
        /// <summary>Values of OrderKind.</summary>
        public int[] Kinds { get; set; }
        public uint[] Targets { get; set; }
        /// <summary>In 1/1024 of a cell, as are Y and Height.</summary>
        public int[] X { get; set; }
        public int[] Y { get; set; }
        public int[] Height { get; set; }
        public byte[] Queued { get; set; }
        /// <summary>DataSize bytes for each order. Only a mode's own kinds get them.</summary>
        public byte[] Data { get; set; }
        public int DataSize { get; set; }
    }

    public sealed class MatchStatus
    {
        public uint Tick { get; internal set; }
        public bool Over { get; internal set; }
        /// <summary>Why it is over, such as "victory"; else empty.</summary>
        public string Reason { get; internal set; }
        /// <summary>Bit n for player n.</summary>
        public uint Winners { get; internal set; }
        /// <summary>What loading could not keep; empty if it goes on exactly.</summary>
        public string Lost { get; internal set; }
        public ulong Seed { get; internal set; }
    }

    public sealed class MatchPlayer
    {
        public int Team { get; internal set; }
        public BotLevel Bot { get; internal set; }
        /// <summary>Until it surrenders or is defeated.</summary>
        public bool Playing { get; internal set; }
        public PlayerStatus Status { get; internal set; }
        /// <summary>One for each of Match.PlayerFieldNames.</summary>
        public int[] Fields { get; internal set; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Notice
    {
        public uint Tick;
        public NoticeKind Kind;
        public uint Unit;
        public int Player;
    }

    /// <summary>
    /// What one team knows, as arrays by slot, which may be longer than SlotCount. Each read
    /// fills the same arrays again, unless they are too short.
    /// </summary>
    public sealed class TeamView
    {
        /// <summary>Distances are in these parts of a cell.</summary>
        public static readonly int Cell = 1024;

        private const int SlotBits = 20;
        private static readonly int NoticeBytes = Marshal.SizeOf<Notice>();

        private byte[] player, type;
        private short[] generation;
        private int[] x, y, height;
        private int[][] fields, status;
        private Notice[] notices;

        public uint Tick { get; private set; }
        public int SlotCount { get; private set; }
        /// <summary>0 for an empty slot, whose other values mean nothing.</summary>
        public byte[] Player => player;
        public byte[] Type => type;
        public int[] X => x;
        public int[] Y => y;
        public int[] Height => height;
        /// <summary>An array for each of Match.FieldNames.</summary>
        public int[][] Fields => fields;
        /// <summary>An array for each StatusColumn.</summary>
        public int[][] Status => status;
        /// <summary>The first NoticeCount are those of all the ticks of the last step.</summary>
        public Notice[] Notices => notices;
        public int NoticeCount { get; private set; }
        /// <summary>Whether the last step changed the terrain that the team knows.</summary>
        public bool TerrainChanged { get; private set; }

        public uint GetId(int slot) => (uint)slot | (uint)(ushort)generation[slot] << SlotBits;

        internal void Read(MatchNative.View native)
        {
            Tick = native.Tick;
            SlotCount = native.SlotCount;
            NoticeCount = native.NoticeCount;
            TerrainChanged = native.TerrainChanged != 0;
            ReadColumn(native.X, ref x);
            ReadColumn(native.Y, ref y);
            ReadColumn(native.Height, ref height);
            ReadColumns(native.Fields, native.FieldCount, ref fields);
            ReadColumns(native.Status, native.StatusCount, ref status);
            Fit(ref notices, NoticeCount);
            for (int i = 0; i < NoticeCount; i++)
                notices[i] = Marshal.PtrToStructure<Notice>(native.Notices + i * NoticeBytes);
            Fit(ref player, SlotCount);
            Fit(ref type, SlotCount);
            Fit(ref generation, SlotCount);
            if (SlotCount == 0) return;
            Marshal.Copy(native.Player, player, 0, SlotCount);
            Marshal.Copy(native.Type, type, 0, SlotCount);
            Marshal.Copy(native.Generation, generation, 0, SlotCount);
        }

        private static void Fit<T>(ref T[] array, int count)
        {
            if (array == null || array.Length < count) array = new T[count + count / 4];
        }

        private void ReadColumn(IntPtr source, ref int[] column)
        {
            Fit(ref column, SlotCount);
            if (SlotCount > 0) Marshal.Copy(source, column, 0, SlotCount);
        }

        private void ReadColumns(IntPtr sources, int count, ref int[][] columns)
        {
            if (columns == null || columns.Length != count) columns = new int[count][];
            for (int i = 0; i < count; i++)
                ReadColumn(Marshal.ReadIntPtr(sources, i * IntPtr.Size), ref columns[i]);
        }
    }
}
