package main

import "example.com/sdk/internal/supervisor"

// bind returns no arguments, since this version has no bindings.
func bind(*channel, *supervisor.StartupDetails) (map[string]any, error) {
	return map[string]any{}, nil
}
