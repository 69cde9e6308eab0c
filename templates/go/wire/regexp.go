package wire

import (
	"regexp"
	"sync"
)

// RE2 returns a regex that is compiled on first use.
func RE2(pattern string) Regex {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}
