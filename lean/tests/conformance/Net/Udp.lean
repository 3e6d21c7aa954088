import Std.Internal.UV.UDP
import Net.Basic

open Std.Net Std.Internal.UV.UDP

namespace Udp

def bound (address : SocketAddress) : IO Socket := do
  let socket ← Socket.new
  socket.bind address
  return socket

def receive (label : String) (socket sender : Socket) (size : UInt64 := 100) : IO Unit :=
  check label do
    let (bytes, source) ← value (socket.recv size)
    return (bytes, source == some (← sender.getSockName))

def options (state : String) (socket : Socket) : IO Unit := do
  check s!"{state}: own address" (SocketAddress.ipAddr <$> socket.getSockName)
  check s!"{state}: peer address" (SocketAddress.ipAddr <$> socket.getPeerName)
  for on in [true, false] do
    check s!"{state}: broadcast {on}" (socket.setBroadcast on)
    check s!"{state}: multicast loop {on}" (socket.setMulticastLoop on)
  for hops in [0, 1, 255, 256, 0xffffffff, 0xfffffffe] do
    check s!"{state}: TTL {hops}" (socket.setTTL hops)
    check s!"{state}: multicast TTL {hops}" (socket.setMulticastTTL hops)
  check s!"{state}: multicast interface" (socket.setMulticastInterface loopback.ipAddr)
  check s!"{state}: IPv6 multicast interface" (socket.setMulticastInterface loopback6.ipAddr)
  await s!"{state}: send nothing" (socket.send #[] none)
  await s!"{state}: send nowhere" (socket.send #["x".toUTF8] none)

/-- Membership is on the loopback interface, and nothing is sent to the group. -/
def membership : IO Unit := do
  let socket ← bound loopback
  let group : IPAddr := .v4 (.ofParts 239 255 0 1)
  for change in [0, 1, 1, 0, 2] do
    check s!"membership {change}" (socket.setMembership group loopback.ipAddr change)
  check "join what is no group" (socket.setMembership loopback.ipAddr loopback.ipAddr 1)
  check "join across families" (socket.setMembership group loopback6.ipAddr 1)

def exchange (address : SocketAddress) : IO Unit := do
  let (left, right) := (← bound address, ← bound address)
  options "bound" left
  check "bind twice" (left.bind address)
  let target ← right.getSockName
  let early ← right.recv 100
  await "second receive" (right.recv 1)
  await "wait while receiving" right.waitReadable
  await "send pieces" (left.send #["ab".toUTF8, .empty, "c".toUTF8] target)
  check "early receive" (Prod.fst <$> value (pure early))
  for text in ["too long", "", "last"] do value (left.send #[text.toUTF8] target)
  await "wait" right.waitReadable
  await "receive no bytes" (right.recv 0)
  receive "truncated" right left 3
  receive "empty" right left
  receive "last" right left
  await "oversized" (left.send #[⟨.replicate 70000 0⟩] target)
  let receiving := (← right.recv 8).result?
  right.cancelRecv
  check "cancelled receive" (Option.isSome <$> IO.wait receiving)
  let waiting := (← right.waitReadable).result?
  right.cancelRecv
  right.cancelRecv
  check "cancelled wait" (Option.isSome <$> IO.wait waiting)
  check "connect" (left.connect target)
  check "connect twice" (left.connect target)
  check "peer" do return (← left.getPeerName) == target
  await "send to an address while connected" (left.send #["x".toUTF8] target)
  await "send to the peer" (left.send #["peer".toUTF8] none)
  receive "from the peer" right left
  check "share a port" (discard (bound target))

/-- The port stays ours, but its socket takes datagrams only from itself. -/
def refused : IO Unit := do
  let (socket, deaf) := (← bound loopback, ← bound loopback)
  deaf.connect (← deaf.getSockName)
  socket.connect (← deaf.getSockName)
  let receiving ← socket.recv 8
  await "send to a port that refuses" (socket.send #["x".toUTF8] none)
  await "refused" (pure receiving)
  deaf.cancelRecv

def run : IO Unit := do
  options "new" (← Socket.new)
  exchange loopback
  membership
  refused

end Udp
