module protocols

go 1.25

require github.com/dlclark/regexp2 v1.11.5

require github.com/go-faster/jx v1.2.0

require github.com/tinylib/msgp v1.6.5

require (
	github.com/go-faster/errors v0.7.1 // indirect
	github.com/philhofer/fwd v1.2.0 // indirect
	github.com/segmentio/asm v1.2.1 // indirect
	golang.org/x/sys v0.1.0 // indirect
)
