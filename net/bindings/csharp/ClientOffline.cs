// Offline play, which needs both native libraries. See docs/sdk.md.
using System;
using System.Runtime.InteropServices;

namespace Tickmarch
{
    public sealed partial class Client
    {
        /// <summary>
        /// Joins a match in this process, in a seat that has no bot; Poll then also steps it. Until
        /// its clients are disposed of, the match can be read and saved, but not changed. The first
        /// client sets the speed: seconds of the match that pass in a real one.
        /// </summary>
        public static Client Offline(LocalMatch match, ClientOptions options = null, int speed = 1)
        {
            if (match == null) throw new ArgumentNullException(nameof(match));
            var serving = new ServeOptions { Size = Marshal.SizeOf<ServeOptions>(), Speed = speed };
            IntPtr server = MatchNative.Checked(tickmarch_match_serve(match.Handle, ref serving));
            try
            {
                return new Client(
                    options, (_, native) => tickmarch_connect_local(server, ref native), match);
            }
            finally
            {
                tickmarch_local_server_close(server);
            }
        }

        // Keeps alive the delegate that a script prints to.
        private readonly object localMatch;

        [StructLayout(LayoutKind.Sequential)]
        private struct ServeOptions
        {
            public int Size, Speed;
        }

        [DllImport("tickmarch_match", CallingConvention = CallingConvention.Cdecl)]
        private static extern IntPtr tickmarch_match_serve(
            MatchNative.Handle match, ref ServeOptions options);
        [DllImport("tickmarch_match", CallingConvention = CallingConvention.Cdecl)]
        private static extern void tickmarch_local_server_close(IntPtr server);
        [DllImport("tickmarch_client", CallingConvention = CallingConvention.Cdecl)]
        private static extern Native.Handle tickmarch_connect_local(
            IntPtr server, ref Native.Options options);
    }
}
