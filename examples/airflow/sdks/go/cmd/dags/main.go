// Dags works on serialized Dags. It reads and prints JSON.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"

	"example.com/sdk/internal/dag"
	"example.com/sdk/internal/dag/wire"
)

func main() {
	fmt.Println(string(must(wire.ToJSON(answer(os.Args[1:])))))
}

func answer(arguments []string) any {
	var results []any
	switch count := len(arguments); {
	case count == 2 && arguments[0] == "build":
		return sales(arguments[1])
	case count == 1 && arguments[0] == "copy":
		return read()
	case count == 1 && arguments[0] == "resolve":
		document := read()
		site := document.ClientDefaults.Or(&dag.DagClientDefaults{}).Tasks.Or(nil)
		for _, task := range document.Dag.Tasks {
			results = append(results, resolve(task.Var, site))
		}
	case count == 1 && arguments[0] == "fields":
		for _, row := range dag.OperatorFields {
			results = append(results, describe(row))
		}
	default:
		log.Fatal("usage: dags build FOLDER | copy | resolve | fields")
	}
	return results
}

func read() *dag.DagRoot {
	var document dag.DagRoot
	check(json.NewDecoder(os.Stdin).Decode(&document))
	return &document
}

// resolve applies the defaults. A mapped task has its own settings in partial_kwargs,
// some of them wrapped with a type.
func resolve(task *dag.Operator, site object) *dag.Operator {
	overlay := object{}
	maps.Copy(overlay, site)
	for key, value := range task.PartialKwargs.Or(nil) {
		if wrapper, ok := value.(object); ok && wrapper["__var"] != nil {
			value = wrapper["__var"]
		}
		overlay[key] = value
	}
	return must(wire.Resolve(task, overlay))
}

func describe(row wire.FieldInfo) map[string]any {
	result := map[string]any{"key": row.Key, "name": row.Name, "type": row.Type, "required": row.Required}
	if row.Default.IsSet() {
		result["default"] = row.Default.Or(nil)
	}
	return result
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
