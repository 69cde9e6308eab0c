package hooks

import "strings"

func SplitNameUp(old map[string]any, lose func(key string), refuse func(reason string) map[string]any) map[string]any {
	name := old["name"].(string)
	at := strings.LastIndex(name, " ")
	if at < 0 {
		return refuse("a name needs two parts")
	}
	return map[string]any{"first": name[:at], "last": name[at+1:]}
}

func SplitNameDown(fresh map[string]any, lose func(key string), refuse func(reason string) map[string]any) map[string]any {
	first, last := fresh["first"].(string), fresh["last"].(string)
	if strings.Contains(last, " ") {
		lose("last")
	}
	return map[string]any{"name": first + " " + last}
}
