package wire

import (
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

const maxOffset = 18 * 60 * 60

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

// Transcode implements [Model].
func (d *Date) Transcode(c *Coder) { AsDate(c, d) }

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

func (u UUID) String() string {
	text := hex.AppendEncode(make([]byte, 0, 36), u[:4])
	for _, group := range [][]byte{u[4:6], u[6:8], u[8:10], u[10:]} {
		text = hex.AppendEncode(append(text, '-'), group)
	}
	return string(text)
}

// Transcode implements [Model].
func (u *UUID) Transcode(c *Coder) { AsUUID(c, u) }

// MarshalJSON implements json.Marshaler.
func (u UUID) MarshalJSON() ([]byte, error) { return ToJSON(&u) }

// UnmarshalJSON implements json.Unmarshaler.
func (u *UUID) UnmarshalJSON(data []byte) error { return FromJSON(data, u) }

// AsUUID is the codec of a UUID.
func AsUUID(c *Coder, p *UUID) {
	if c.mode != reading {
		text := p.String()
		AsString(c, &text)
		return
	}
	text, _ := plain(c.value).(string)
	var ok bool
	if *p, ok = scanUUID(text); !ok {
		c.fail(Invalid, "expected a UUID")
	}
}

func scanUUID(s string) (u UUID, ok bool) {
	if len(s) != 36 || s[8] != '-' || s[13] != '-' || s[18] != '-' || s[23] != '-' {
		return u, false
	}
	_, err := hex.Decode(u[:], []byte(s[:8]+s[9:13]+s[14:18]+s[19:23]+s[24:]))
	return u, err == nil
}

// AsDate is the codec of a date.
func AsDate(c *Coder, p *Date) {
	var text string
	if c.mode == reading {
		text, _ = plain(c.value).(string)
	} else {
		text = p.String()
	}
	switch date, ok := scanDate(text); {
	case !ok:
		c.fail(Invalid, "expected a date")
	case date.Year == 0:
		c.fail(OutOfRange, "is in the year 0000")
	case c.mode == reading:
		*p = date
	default:
		AsString(c, &text)
	}
}

func scanDate(s string) (Date, bool) {
	if len(s) != 10 || s[4] != '-' || s[7] != '-' {
		return Date{}, false
	}
	date := Date{decimal(s[:4], 9999), time.Month(decimal(s[5:7], 12)), decimal(s[8:], 31)}
	return date, date.Year >= 0 && DateOf(date.In(time.UTC)) == date
}

// decimal gives the value of a few digits, or -1 if they are not digits or exceed most.
func decimal(digits string, most int) int {
	n := 0
	for i := range len(digits) {
		if n = n*10 + int(digits[i]-'0'); digits[i]-'0' > 9 || n > most {
			return -1
		}
	}
	return n
}

// AsTime is the codec of a date-time, which keeps its offset.
func AsTime(c *Coder, p *time.Time) {
	t, held, ok := *p, true, true
	if stamp, isStamp := c.value.(time.Time); c.mode == reading && isStamp {
		t = stamp.UTC()
	} else if c.mode == reading {
		text, _ := plain(c.value).(string)
		t, held, ok = scanTime(text)
	}
	_, offset := t.Zone()
	if offset%60 != 0 {
		t = t.UTC() // RFC 3339 has no seconds in an offset.
	}
	switch year := t.Year(); {
	case !ok:
		c.fail(Invalid, "expected an RFC 3339 date-time with an offset")
	case !held || year < 1 || year > 9999 || offset < -maxOffset || offset > maxOffset:
		c.fail(OutOfRange, "is a date-time that cannot be held exactly")
	case c.mode == reading:
		*p = t
	case c.mode == building:
		c.value = t.Format(time.RFC3339Nano)
	default:
		c.text = append(t.AppendFormat(append(c.text, '"'), time.RFC3339Nano), '"')
	}
}

// scanTime is stricter than time.Parse, which takes a one-digit hour and cuts long fractions.
func scanTime(s string) (t time.Time, held, ok bool) {
	if len(s) < 20 || s[10] != 'T' && s[10] != 't' || s[13] != ':' || s[16] != ':' {
		return t, false, false
	}
	date, ok := scanDate(s[:10])
	hour, minute, second := decimal(s[11:13], 23), decimal(s[14:16], 59), decimal(s[17:19], 60)
	fraction, rest := "", s[19:]
	if rest[0] == '.' {
		rest = strings.TrimLeftFunc(rest[1:], func(r rune) bool { return '0' <= r && r <= '9' })
		fraction = s[20 : len(s)-len(rest)]
		ok = ok && fraction != ""
	}
	zone := scanZone(rest)
	if !ok || zone == nil || min(hour, minute, second) < 0 {
		return t, false, false
	}
	nanos := decimal((fraction + "000000000")[:9], 1e9)
	t = time.Date(date.Year, date.Month, date.Day, hour, minute, second, nanos, zone)
	return t, second < 60 && len(strings.TrimRight(fraction, "0")) <= 9, true
}

func scanZone(s string) *time.Location {
	if s == "Z" || s == "z" || s == "+00:00" || s == "-00:00" {
		return time.UTC
	}
	if len(s) != 6 || s[0] != '+' && s[0] != '-' || s[3] != ':' {
		return nil
	}
	hours, minutes := decimal(s[1:3], 23), decimal(s[4:], 59)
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
	return func(_ *checker, value any) *fault {
		text, ok := value.(string)
		switch {
		case !ok:
			return nil
		case name == "date-time":
			_, _, ok = scanTime(text)
		case name == "date":
			_, ok = scanDate(text)
		default:
			_, ok = scanUUID(text)
		}
		if ok {
			return nil
		}
		return failure
	}
}
