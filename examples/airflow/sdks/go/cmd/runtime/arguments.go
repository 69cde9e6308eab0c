package main

import (
	"fmt"
	"maps"
	"slices"

	"example.com/sdk/internal/supervisor"
)

// implemented is the version whose bindings this code implements. The converter refuses one that
// means more, so moving the pin cannot make a task run on the wrong value.
const implemented = "2026-10-30"

// bind returns a task's arguments by name.
func bind(c *channel, details *supervisor.StartupDetails) (map[string]any, error) {
	arguments := map[string]any{}
	for _, binding := range details.TIContext.ArgBindings.Or(nil) {
		name := binding.GetName()
		_, err := supervisor.Converter.ConvertType("TaskArgBinding", binding, supervisor.SchemaVersion, implemented)
		if err == nil {
			arguments[name], err = value(c, details.TI, binding)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot honour the argument %q: %w", name, err)
		}
	}
	return arguments, nil
}

func value(c *channel, ti *supervisor.TaskInstance, binding supervisor.TaskArgBinding) (any, error) {
	switch b := binding.(type) {
	case *supervisor.LiteralArgBinding:
		return b.Value.Or(nil), rejectUnknown(b.AdditionalProperties)
	case *supervisor.XComArgBinding:
		if err := rejectUnknown(b.AdditionalProperties); err != nil {
			return nil, err
		}
		request := &supervisor.GetXCom{Key: "return_value", DagID: ti.DagID, RunID: ti.RunID, TaskID: b.TaskID}
		xcom, err := expect[*supervisor.XComResult](c.ask(request))
		if err != nil {
			return nil, err
		}
		return xcom.Value, nil
	}
	return nil, fmt.Errorf("it is a %T", binding)
}

func rejectUnknown(fields map[string]any) error {
	if len(fields) > 0 {
		return fmt.Errorf("unknown fields %v", slices.Sorted(maps.Keys(fields)))
	}
	return nil
}
