// The driver for sarama, franz-go and kafka-go. tools/clients/README.md has its interface.
package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"log"
	"os"
	"strconv"
	"strings"
	"time"
)

var roles = map[string]func(job){
	"sarama produce":   saramaProduce,
	"sarama consume":   saramaConsume,
	"franz-go produce": franzProduce,
	"franz-go consume": franzConsume,
	"kafka-go produce": kafkaGoProduce,
	"kafka-go consume": kafkaGoConsume,
}

type job struct {
	options map[string]string
	brokers []string
	began   time.Time
	// It ends with standard input.
	running context.Context
}

func main() {
	if len(os.Args) < 3 || roles[os.Args[1]+" "+os.Args[2]] == nil {
		log.Fatal("usage: driver LIBRARY produce|consume NAME=VALUE...")
	}
	options := map[string]string{}
	for _, option := range os.Args[3:] {
		name, value, _ := strings.Cut(option, "=")
		options[name] = value
	}
	fmt.Println("ready")
	input := bufio.NewReader(os.Stdin)
	_, brokers, _ := strings.Cut(strings.TrimSpace(must(input.ReadString('\n'))), "=")
	running, end := context.WithCancel(context.Background())
	go func() {
		defer end()
		must(io.Copy(io.Discard, input))
	}()
	roles[os.Args[1]+" "+os.Args[2]](job{options, strings.Split(brokers, ","), time.Now(), running})
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func (j job) number(name string) int {
	return must(strconv.Atoi(j.options[name]))
}

// values gives each record's value when it is due.
func (j job) values() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		interval := time.Second / time.Duration(j.number("rate"))
		for index := range j.number("records") {
			time.Sleep(time.Until(j.began.Add(time.Duration(index) * interval)))
			if !yield([]byte(strconv.Itoa(j.number("first") + index))) {
				return
			}
		}
	}
}

func sayFate(value []byte, err error) {
	if err != nil {
		fmt.Printf("failed %s %v\n", value, err)
	} else {
		fmt.Printf("acked %s\n", value)
	}
}

func sayRead(value []byte, partition int32, offset int64) {
	fmt.Printf("read %s %d %d\n", value, partition, offset)
}

func (j job) sayError(err error) {
	if err != nil && j.running.Err() == nil {
		fmt.Println("error", err)
	}
}
