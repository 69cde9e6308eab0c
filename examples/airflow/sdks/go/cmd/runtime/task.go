package main

import (
	"errors"
	"time"

	"example.com/sdk/internal/supervisor"
	"example.com/sdk/internal/supervisor/wire"
)

// run takes one task from its start to its success. On an error the supervisor fails the task.
func run(c *channel, details *supervisor.StartupDetails) error {
	arguments, err := bind(c, details)
	if err != nil {
		return err
	}
	result, err := report(c, arguments)
	if err != nil {
		return err
	}
	ti := details.TI
	_, err = c.ask(&supervisor.SetXCom{
		Key:      "return_value",
		Value:    result,
		DagID:    ti.DagID,
		RunID:    ti.RunID,
		TaskID:   ti.TaskID,
		MapIndex: wire.Int(ti.MapIndexOrDefault()),
	})
	if err != nil {
		return err
	}
	// The API rejects a success that lacks the two lists.
	_, err = c.ask(&supervisor.SucceedTask{
		EndDate:      time.Now().UTC(),
		TaskOutlets:  wire.Some([]*supervisor.AssetProfile{}),
		OutletEvents: wire.Some([]map[string]any{}),
	})
	return err
}

func report(c *channel, arguments map[string]any) (any, error) {
	warehouse, err := expect[*supervisor.ConnectionResult](c.ask(&supervisor.GetConnection{ConnID: "warehouse"}))
	if err != nil {
		return nil, err
	}
	result := map[string]any{"arguments": arguments, "host": nil}
	if host, ok := warehouse.Host.Get(); ok {
		result["host"] = host
	}
	if result["title"], err = variable(c, "title", "Untitled"); err != nil {
		return nil, err
	}
	result["currency"], err = variable(c, "currency", "EUR")
	return result, err
}

func variable(c *channel, key, fallback string) (string, error) {
	result, err := expect[*supervisor.VariableResult](c.ask(&supervisor.GetVariable{Key: key}))
	if errors.Is(err, supervisorError{supervisor.ErrorTypeVariableNotFound}) {
		return fallback, nil
	} else if err != nil {
		return "", err
	}
	return result.Value.Or(fallback), nil
}
