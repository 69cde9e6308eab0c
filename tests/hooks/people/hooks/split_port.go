package hooks

func SplitPortUp(old map[string]any, lose func(key string), refuse func(reason string) map[string]any) map[string]any {
	if number, ok := old["port"].(int64); ok {
		return map[string]any{"port_number": number}
	}
	return map[string]any{"port_name": old["port"]}
}

func SplitPortDown(fresh map[string]any, lose func(key string), refuse func(reason string) map[string]any) map[string]any {
	if len(fresh) > 1 {
		lose("port_name")
	}
	for _, key := range []string{"port_number", "port_name"} {
		if port, ok := fresh[key]; ok {
			return map[string]any{"port": port}
		}
	}
	return refuse("a port is needed")
}
