package wire

import (
	"math/big"
	"regexp"
	"strings"
	"sync"
	"time"
)

var durationSyntax = sync.OnceValue(func() *regexp.Regexp {
	pattern := `^([+-]?)P(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?$`
	return regexp.MustCompile(strings.ReplaceAll(pattern, "#", `(\d{1,30}(?:[.,]\d{1,30})?)`))
})

// ParseDuration reads an ISO 8601 duration such as P400DT90.5S or -PT90S. A day is 24 hours.
// Years and months have no fixed length, and are an error.
func ParseDuration(text string) (time.Duration, error) {
	parts := durationSyntax().FindStringSubmatch(text)
	if parts == nil || strings.HasSuffix(text, "P") || strings.HasSuffix(text, "T") {
		return 0, &Error{Kind: Invalid, Message: "expected an ISO 8601 duration with no years or months"}
	}
	const day = 24 * time.Hour
	total := new(big.Rat)
	for i, unit := range []time.Duration{7 * day, day, time.Hour, time.Minute, time.Second} {
		digits := parts[1] + strings.Replace(parts[i+2], ",", ".", 1)
		if count, ok := new(big.Rat).SetString(digits); ok {
			total.Add(total, count.Mul(count, big.NewRat(int64(unit), 1)))
		}
	}
	if !total.IsInt() || !total.Num().IsInt64() {
		return 0, &Error{Kind: OutOfRange, Message: "is a duration that cannot be held exactly"}
	}
	return time.Duration(total.Num().Int64()), nil
}

// FormatDuration writes a duration in ISO 8601, as seconds.
func FormatDuration(d time.Duration) string {
	seconds := big.NewRat(int64(d), int64(time.Second)).FloatString(9)
	seconds = strings.TrimSuffix(strings.TrimRight(seconds, "0"), ".")
	if size, negative := strings.CutPrefix(seconds, "-"); negative {
		return "-PT" + size + "S"
	}
	return "PT" + seconds + "S"
}
