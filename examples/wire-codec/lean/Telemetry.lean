module
public import Wire

/-! The reports of a weather station, as bytes. -/

public section
namespace Telemetry

/-- One measurement. -/
wire_record Reading { second : Nat, centidegrees : Int, raining : Bool }

/-- What a station sends at a time. -/
wire_record Report { station : String, readings : List Reading }

/-- The bytes of a report. -/
def encode (report : Report) : ByteArray := ⟨(Wire.write report).toArray⟩

/-- The report in `bytes`, unless they are cut short or have more after it. -/
def decode (bytes : ByteArray) : Option Report :=
  match Wire.read bytes.data.toList with
  | some (report, []) => some report
  | _ => none

/-- Every report survives the trip. -/
theorem decode_encode (report : Report) : decode (encode report) = some report := by
  have := Wire.read_write report []
  simp_all [decode, encode]

/-- So no two reports have the same bytes. -/
theorem encode_injective (a b : Report) (same : encode a = encode b) : a = b := by
  simpa [decode_encode] using congrArg decode same

end Telemetry
