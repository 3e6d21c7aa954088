import Std.Time
import Language.Basic

/-! `Std.Time`: arithmetic, formatting and parsing, without the clock or the zone database. -/

open Std.Time

def main : IO Unit := do
  for seconds in [0, -1, 951782400, 1709210096, 4102444799, (-62135596800 : Int)] do
    let moment := Timestamp.ofSecondsSinceUnixEpoch (.ofInt seconds)
    let zoned := DateTime.ofTimestampWithZone moment (.mk ⟨⟨19800⟩⟩ "India" "IST" false)
    report "ISO 8601" zoned.toISO8601String
    report "RFC 822" zoned.toRFC822String
    report "pattern" (zoned.format "EEEE d MMMM uuuu G, hh:mm:ss.SSS a, 'day' D, QQQ, XXX")
    let date := zoned.toPlainDateTime.date
    report "arithmetic" (date.addMonthsClip 12, date.addDays 366, repr date.weekday, date.inLeapYear)
  for text in ["2024-02-29", "2023-02-29", "2024-13-01", "24-1-1", ""] do
    report "date" (PlainDate.parse text)
  for text in ["23:59:59", "07:08:09.123456789", "25:00:00"] do
    report "time" (PlainTime.parse text)
  for text in ["2014-06-16T03:03:03-03:00", "1969-12-31T23:59:59Z", "2014-06-16T03:03"] do
    report "zoned" ((DateTime.fromISO8601String text).map (·.toTimestamp))
