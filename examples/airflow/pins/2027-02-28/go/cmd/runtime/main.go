// Runtime carries out one task for Airflow's supervisor, or lists its handlers.
package main

import (
	"fmt"
	"log"

	"example.com/sdk/internal/supervisor"
	"example.com/sdk/internal/supervisor/wire"
)

func main() {
	if err := connect(serve); err != nil {
		log.Fatal(err)
	}
}

func serve(c *channel) error {
	message, err := c.receive()
	if err != nil {
		return err
	}
	switch m := message.(type) {
	case *supervisor.StartupDetails:
		return run(c, m)
	case *supervisor.TaskHandlerParseRequest:
		_, err := c.ask(&supervisor.TaskHandlerParsingResult{Fileloc: m.File, TaskHandlers: handlers})
		return err
	}
	return fmt.Errorf("cannot start from %T", message)
}

var handlers = map[string][]*supervisor.TaskHandlerDeclaration{
	"sales": {{
		TaskID:  "report",
		Binding: supervisor.TaskHandlerDeclarationBindingNamed,
		Params: wire.Some([]*supervisor.TaskHandlerParam{
			param("rows", "array"), param("region", "string"), param("limit", "integer"),
		}),
	}},
}

func param(name, jsonType string) *supervisor.TaskHandlerParam {
	return &supervisor.TaskHandlerParam{
		Name:        wire.Some(name),
		ValueSchema: wire.Some(supervisor.ArgValueSchema{"type": jsonType}),
	}
}
