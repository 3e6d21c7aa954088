import Std.Internal.UV.DNS
import Net.Basic

/-! Every question here is answered without a name server. -/

open Std.Internal.UV.DNS

def Lookup.run : IO Unit := do
  for (host, service, family) in [
      ("localhost", "", 0), ("localhost", "80", 1), ("127.0.0.1", "http", 7), ("::1", "443", 2),
      ("127.0.0.1", "", 2), ("::1", "", 1), ("127.0.0.1", "no-such-service", 0),
      ("localhost\x00", "", 0), ("localhost", "é", 0), ("localhost", "8 0", 0)] do
    await s!"look up {repr host} {repr service} {family}" (getAddrInfo host service family)
  for port in [0, 22, 54321] do
    await s!"name of port {port}" (getNameInfo (loopback port))
