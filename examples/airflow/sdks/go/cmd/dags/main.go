// Dags works on serialized Dags. It reads and prints JSON.
package main

import (
	"encoding/json"
	"fmt"
	"log"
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
		document := read()
		for i, task := range document.Dag.Tasks {
			document.Dag.Tasks[i] = item(operator(task))
		}
		return document
	case count == 1 && arguments[0] == "resolve":
		document := read()
		site := document.ClientDefaults.Or(&dag.DagClientDefaults{}).Tasks.Or(nil)
		for _, task := range document.Dag.Tasks {
			results = append(results, must(wire.Resolve(operator(task), site)))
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

// operator decodes a task again, since the schema does not link a Dag's tasks to `operator`.
func operator(task *dag.TasksItem) *dag.Operator {
	var result dag.Operator
	check(wire.FromTree(must(wire.ToTree(task.Var)), &result))
	return &result
}

func item(task *dag.Operator) *dag.TasksItem {
	var fields dag.TasksItemVar
	check(wire.FromTree(must(wire.ToTree(task)), &fields))
	return &dag.TasksItem{Var: &fields}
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
