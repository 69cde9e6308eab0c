package wire

import (
	"fmt"
	"time"
	"unicode"
)

// These are in seconds.
const (
	maxOffset     = 18 * 60 * 60
	startOfYear1  = -62135596800
	endOfYear9999 = 253402300800
)

// Date is a day of the calendar, in no time zone.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// DateOf returns the day of an instant, in the instant's own zone.
func DateOf(t time.Time) Date {
	year, month, day := t.Date()
	return Date{year, month, day}
}

// ParseDate reads YYYY-MM-DD.
func ParseDate(text string) (Date, error) {
	return Decode(text, AsDate)
}

// In returns the start of the day in a zone.
func (d Date) In(zone *time.Location) time.Time {
	return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, zone)
}

func (d Date) String() string {
	return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day)
}

// ReadWire implements [Model].
func (d *Date) ReadWire(r *Reader) { AsDate.Read(r, d) }

// WriteWire implements [Model].
func (d *Date) WriteWire(w *Writer) { AsDate.Write(w, d) }

// MarshalMsgpack implements msgpack.Marshaler.
func (d Date) MarshalMsgpack() ([]byte, error) { return ToMsgpack(&d) }

// UnmarshalMsgpack implements msgpack.Unmarshaler.
func (d *Date) UnmarshalMsgpack(data []byte) error { return FromMsgpack(data, d) }

// MarshalJSON implements json.Marshaler.
func (d Date) MarshalJSON() ([]byte, error) { return ToJSON(&d) }

// UnmarshalJSON implements json.Unmarshaler.
func (d *Date) UnmarshalJSON(data []byte) error { return FromJSON(data, d) }

// UUID converts to and from the UUID types of other packages, which are [16]byte too.
type UUID [16]byte

// ParseUUID reads 8-4-4-4-12 hex digits in either case.
func ParseUUID(text string) (UUID, error) {
	return Decode(text, AsUUID)
}

func (u UUID) String() string { return string(u.appendTo(make([]byte, 0, 36))) }

// uuidDigits are the places in a UUID's text where the two digits of each byte start.
var uuidDigits = [16]uint8{0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34}

func (u *UUID) appendTo(text []byte) []byte {
	text = append(text, "00000000-0000-0000-0000-000000000000"...)
	digits := text[len(text)-36:]
	for i, at := range uuidDigits {
		digits[at], digits[at+1] = hexDigits[u[i]/16], hexDigits[u[i]%16]
	}
	return text
}

// ReadWire implements [Model].
func (u *UUID) ReadWire(r *Reader) { AsUUID.Read(r, u) }

// WriteWire implements [Model].
func (u *UUID) WriteWire(w *Writer) { AsUUID.Write(w, u) }

// MarshalMsgpack implements msgpack.Marshaler.
func (u UUID) MarshalMsgpack() ([]byte, error) { return ToMsgpack(&u) }

// UnmarshalMsgpack implements msgpack.Unmarshaler.
func (u *UUID) UnmarshalMsgpack(data []byte) error { return FromMsgpack(data, u) }

// MarshalJSON implements json.Marshaler.
func (u UUID) MarshalJSON() ([]byte, error) { return ToJSON(&u) }

// UnmarshalJSON implements json.Unmarshaler.
func (u *UUID) UnmarshalJSON(data []byte) error { return FromJSON(data, u) }

// AsUUID is the codec of a UUID.
var AsUUID = Codec[UUID]{
	Read: func(r *Reader, p *UUID) {
		text, ok := r.source.text()
		if ok {
			*p, ok = scanUUID(text)
		}
		if !ok {
			fail(Invalid, "expected a UUID")
		}
	},
	Write: func(w *Writer, p *UUID) { w.sink.ascii(p.appendTo(w.scratch[:0])) },
}

func scanUUID(s []byte) (u UUID, ok bool) {
	if len(s) != 36 || s[8] != '-' || s[13] != '-' || s[18] != '-' || s[23] != '-' {
		return u, false
	}
	var all byte
	for i, at := range uuidDigits {
		high, low := hexValues[s[at]], hexValues[s[at+1]]
		u[i], all = high<<4|low, all|high|low
	}
	return u, all < 16
}

// hexValues has 16 for what is no digit.
var hexValues = func() (values [256]byte) {
	for char := range values {
		values[char] = 16
	}
	for value := range byte(16) {
		values[hexDigits[value]], values[unicode.ToUpper(rune(hexDigits[value]))] = value, value
	}
	return values
}()

// AsDate is the codec of a date.
var AsDate = Codec[Date]{
	Read: func(r *Reader, p *Date) {
		text, _ := r.source.text()
		*p = dateIn(string(text))
	},
	Write: func(w *Writer, p *Date) {
		if *p != DateOf(p.In(time.UTC)) || p.Year < 1 || p.Year > 9999 {
			dateIn(p.String()) // Reports what is wrong with it.
		}
		w.sink.ascii(p.In(time.UTC).AppendFormat(w.scratch[:0], time.DateOnly))
	},
}

func dateIn(text string) Date {
	date, ok := scanDate(text)
	if !ok {
		fail(Invalid, "expected a date")
	} else if date.Year == 0 {
		fail(OutOfRange, "is in the year 0000")
	}
	return date
}

func scanDate(s string) (Date, bool) {
	if len(s) != 10 || s[4] != '-' || s[7] != '-' {
		return Date{}, false
	}
	century, year := twoDigits(s, 0, 99), twoDigits(s, 2, 99)
	date := Date{century*100 + year, time.Month(twoDigits(s, 5, 12)), twoDigits(s, 8, 31)}
	if century < 0 || year < 0 || date.Month < 1 || date.Day < 1 {
		return date, false
	}
	return date, date.Day <= 28 || DateOf(date.In(time.UTC)) == date
}

// twoDigits gives the value of the two digits at a place, or -1 if they are not or exceed most.
func twoDigits(s string, at, most int) int {
	tens, units := s[at]-'0', s[at+1]-'0'
	if n := int(tens)*10 + int(units); tens <= 9 && units <= 9 && n <= most {
		return n
	}
	return -1
}

// AsTime is the codec of a date-time, which keeps its offset.
var AsTime = Codec[time.Time]{
	Read: func(r *Reader, p *time.Time) {
		t, held := r.source.timestamp()
		if !held {
			text, ok := r.source.text()
			if ok {
				t, held, ok = scanTime(string(text))
			}
			if !ok {
				fail(Invalid, "expected an RFC 3339 date-time with an offset")
			}
		}
		*p = heldTime(t, held)
	},
	Write: func(w *Writer, p *time.Time) {
		w.sink.ascii(heldTime(*p, true).AppendFormat(w.scratch[:0], time.RFC3339Nano))
	},
}

// heldTime rejects what not every language can hold.
func heldTime(t time.Time, held bool) time.Time {
	offset := 0
	if t.Location() != time.UTC {
		_, offset = t.Zone()
	}
	held = held && -maxOffset <= offset && offset <= maxOffset
	if offset%60 != 0 {
		t, offset = t.UTC(), 0 // RFC 3339 has no seconds in an offset.
	}
	if clock := t.Unix() + int64(offset); !held || clock < startOfYear1 || clock >= endOfYear9999 {
		fail(OutOfRange, "is a date-time that cannot be held exactly")
	}
	return t
}

// scanTime is stricter than time.Parse, which takes a one-digit hour and cuts long fractions.
func scanTime(s string) (t time.Time, held, ok bool) {
	if len(s) < 20 || s[10] != 'T' && s[10] != 't' || s[13] != ':' || s[16] != ':' {
		return t, false, false
	}
	date, ok := scanDate(s[:10])
	hour, minute, second := twoDigits(s, 11, 23), twoDigits(s, 14, 59), twoDigits(s, 17, 60)
	end, nanos, held := 19, 0, second < 60
	if s[end] == '.' {
		unit := int(time.Second)
		for end++; end < len(s) && s[end]-'0' <= 9; end++ {
			unit /= 10
			nanos += int(s[end]-'0') * unit
			held = held && (unit > 0 || s[end] == '0')
		}
		ok = ok && end > 20
	}
	zone := scanZone(s[end:])
	if !ok || zone == nil || min(hour, minute, second) < 0 {
		return t, false, false
	}
	return time.Date(date.Year, date.Month, date.Day, hour, minute, second, nanos, zone), held, true
}

func scanZone(s string) *time.Location {
	if s == "Z" || s == "z" || s == "+00:00" || s == "-00:00" {
		return time.UTC
	}
	if len(s) != 6 || s[0] != '+' && s[0] != '-' || s[3] != ':' {
		return nil
	}
	hours, minutes := twoDigits(s, 1, 23), twoDigits(s, 4, 59)
	if min(hours, minutes) < 0 {
		return nil
	} else if s[0] == '-' {
		hours, minutes = -hours, -minutes
	}
	return time.FixedZone("", hours*3600+minutes*60)
}

// HasFormat passes the strings that are a "date-time", a "date" or a "uuid".
//
//go:noinline
func HasFormat(name string) Check {
	failure := &fault{message: "expected a " + name}
	return &check{run: func(_ *checker, value any) *fault {
		text, ok := value.(string)
		switch {
		case !ok:
			return nil
		case name == "date-time":
			_, _, ok = scanTime(text)
		case name == "date":
			_, ok = scanDate(text)
		default:
			_, ok = scanUUID([]byte(text))
		}
		if ok {
			return nil
		}
		return failure
	}}
}
