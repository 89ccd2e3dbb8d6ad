#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/input.h>
#include <linux/perf_event.h>
#include <linux/tcp.h>
#include <linux/usb/ch9.h>
#include <linux/videodev2.h>
