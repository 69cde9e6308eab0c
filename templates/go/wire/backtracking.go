package wire

import (
	"sync"

	"github.com/dlclark/regexp2"
)

// Backtracking returns a regex with what the standard library lacks, such as look-ahead.
func Backtracking(pattern string) Regex {
	compiled := sync.OnceValue(func() *regexp2.Regexp {
		return regexp2.MustCompile(pattern, regexp2.None)
	})
	return func(text string) bool {
		matched, err := compiled().MatchString(text)
		return matched && err == nil
	}
}
