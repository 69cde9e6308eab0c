package hooks

func ProbeUp(old map[string]any, lose func(key string), refuse func(reason string) map[string]any) map[string]any {
	switch old["mode"] {
	case "fail":
		panic(old["notes"])
	case "invalid":
		old["mode"] = 1
	case "stray":
		old["other"] = 1
	case "foreign":
		old["notes"] = []any{lose}
	case "lose":
		lose("notes")
	case "lose another":
		lose("other")
	case "alter":
		old["notes"].([]any)[0] = "altered"
		return refuse("altered")
	}
	return old
}

func ProbeDown(fresh map[string]any, lose func(key string), refuse func(reason string) map[string]any) map[string]any {
	return ProbeUp(fresh, lose, refuse)
}
