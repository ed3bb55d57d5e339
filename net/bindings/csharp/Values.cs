// What a client takes and returns. Distances are in cells. A newer server may send enum values
// that have no name here.
using System;
using System.Runtime.InteropServices;
using System.Runtime.Serialization;

namespace Tickmarch
{
    public enum ClientState { Connecting, Playing, Reconnecting, Closed }

    public enum OrderKind { Move, Stop, Hold, Patrol, Follow, Formation }

    public enum NoticeKind { Arrived, GaveUp }

    public enum EventKind
    {
        Joined, MatchStarted, Synced, Accepted, Rejected, Notice, TerrainChanged, MatchEnded,
        Interrupted, Resumed, Left,
    }

    public enum Cause
    {
        Other, Quit, TimedOut, MatchEnded, ServerClosed, Kicked, Full, WrongPassword, Banned,
        WrongVersion, TokenExpired, TokenInvalid, TokenRequired, TooManyTries, WrongServerKey,
        SeatLost, Replaced, ProtocolError,
    }

    /// <summary>A call was refused. A refusal by the server comes as an event instead.</summary>
    [Serializable]
    public sealed class TickmarchException : Exception
    {
        public TickmarchException() { }
        public TickmarchException(string message) : base(message) { }
        public TickmarchException(string message, Exception inner) : base(message, inner) { }
        private TickmarchException(SerializationInfo info, StreamingContext context)
            : base(info, context) { }
    }

    public sealed class ClientOptions
    {
        public string Name { get; set; }
        public bool Spectate { get; set; }
        public string Match { get; set; }
        public string Password { get; set; }
        /// <summary>The public key to pin, in base64.</summary>
        public string ServerKey { get; set; }
        /// <summary>A connect token, in base64.</summary>
        public string Token { get; set; }
        /// <summary>Of an earlier client, to take its seat back.</summary>
        public string Ticket { get; set; }
        public TimeSpan ConnectTimeout { get; set; } = TimeSpan.FromSeconds(10);
        public TimeSpan ReconnectTimeout { get; set; } = TimeSpan.FromSeconds(30);
    }

    public sealed class Order
    {
        public OrderKind Kind { get; set; }
        public uint[] Units { get; set; }
        public bool Queued { get; set; }
        public double X { get; set; }
        public double Y { get; set; }
        public double Height { get; set; }
        public uint Target { get; set; }
        public double FacingX { get; set; }
        public double FacingY { get; set; }
        /// <summary>For a game mode's own kinds.</summary>
        public byte[] Data { get; set; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Area
    {
        public int X, Y, Width, Height;
    }

    public sealed class ClientEvent
    {
        public EventKind Kind { get; internal set; }
        public uint Tick { get; internal set; }
        public long Order { get; internal set; }
        public string Text { get; internal set; }
        public uint[] Units { get; internal set; }
        public NoticeKind Notice { get; internal set; }
        public Cause Cause { get; internal set; }
        public Area Area { get; internal set; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Status
    {
        public ClientState State;
        [MarshalAs(UnmanagedType.Bool)] public bool Synced;
        /// <summary>0 for a spectator.</summary>
        public uint Player;
        public uint Team;
        /// <summary>The newest that has arrived.</summary>
        public uint Tick;
        public uint WaitingOrders;
        public double ServerTick, RenderTick, RoundTripMs, Loss;
        public ulong BytesSent, BytesReceived;
    }

    public sealed class UnitType
    {
        public string Name { get; internal set; }
        public double Radius { get; internal set; }
        public double Speed { get; internal set; }
    }

    public sealed class Match
    {
        public string MapName { get; internal set; }
        public int Width { get; internal set; }
        public int Height { get; internal set; }
        public int TicksPerSecond { get; internal set; }
        public UnitType[] UnitTypes { get; internal set; }
        public string[] FieldNames { get; internal set; }
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Unit
    {
        public uint Id;
        public ushort Player;
        /// <summary>An index into Match.UnitTypes.</summary>
        public ushort Type;
        public float X, Y, Height, VelocityX, VelocityY;
    }
}
