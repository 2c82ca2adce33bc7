package main

import (
	"bufio"
	"fmt"
	"iter"
	"os"

	"github.com/remit/remit/broker/task"
)

// exitStatus ends the program with a status, when all has been said.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// show prints a reply as sentences or as one line of JSON, unless it failed.
func show[T any](g *globals, reply T, err error, say func(T) string) error {
	if err != nil {
		return err
	}
	if g.JSON {
		return printJSON(os.Stdout, reply)
	}
	_, err = fmt.Println(say(reply))
	return err
}

// showList prints up to limit items, or all for zero. As JSON they are one page.
func showList[T any](g *globals, items iter.Seq2[T, error], limit int, none string, say func(T) string) error {
	var page task.Page[T]
	for item, err := range items {
		if err != nil {
			return err
		}
		page.Items = append(page.Items, item)
		if len(page.Items) == limit {
			break
		}
	}
	if g.JSON || len(page.Items) == 0 {
		return show(g, page, nil, func(task.Page[T]) string { return none })
	}
	out := bufio.NewWriter(os.Stdout)
	for _, item := range page.Items {
		fmt.Fprintln(out, say(item))
	}
	return out.Flush()
}
