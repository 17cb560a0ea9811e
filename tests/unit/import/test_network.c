/* From the arrays of Arm NN's JSON to spans and kernel runs. */
#include "fixture.h"
#include "import/armnn_json/extract.h"
#include "import/armnn_json/network.h"
#include "import/armnn_json/parse.h"
#include "profile/store.h"
#include "suites.h"

#include <string.h>

/* Times are in microseconds. */
#define ARRAY(label, values) "\"" label "_#0\": {\"raw\": [" values "], \"unit\": \"us\"}"
#define WALL(times, starts, stops)                                                                 \
    ARRAY("Wall clock time", times)                                                                \
    "," ARRAY("Wall clock time (Start)", starts) "," ARRAY("Wall clock time (Stop)", stops)
#define CPU(kernel, values) ARRAY("NeonKernelTimer/" kernel, values) ","
#define GPU(kernel, values) ARRAY("OpenClKernelTimer/" kernel, values) ","
#define EVENT(key, members) ",\"" key "\": {" members "}"
#define LAYER(name, members) EVENT(name "_NeonPadWorkload_Execute_#1", members)
#define COPY(members) EVENT("CopyMemGeneric_Execute_#1", members)

/* Each case is in three inferences of 1 ms. */
#define INFERENCES WALL("1000,1000,1000", "10000,20000,30000", "11000,21000,31000")
#define FIRST_100 WALL("100,100,100", "10000,20000,30000", "10100,20100,30100")

static const struct {
    const char *events;
    const char *expected; /* each run as LAYER@INFERENCE=TIME(KERNEL=TIME), and then the rules */
} cases[] = {
    /* Padding, and a timer that gives only zeros. */
    {LAYER("a", CPU("0: x", "60,0,0") CPU("1: y", "30,31,32") FIRST_100),
     "a@0=100(x=60)(y=30) a@1=100(y=31) a@2=100(y=32) "},
    {LAYER("a", GPU("0: x", "0,0,0") FIRST_100), "a@0=100(x=0) a@1=100(x=0) a@2=100(x=0) "},

    /* Shifted by two, by all, and by more than the wall clock has arrays. */
    {LAYER("a", CPU("0: x", "50,21,22") CPU("1: y", "9,30,31") CPU("2: z", "20,20000,30000")
                    WALL("90,20030,30031", "10000", "10090")),
     "a@0=90(x=50)(y=9)(z=20) a@1=30(z=21) a@2=31(z=22) "},
    {LAYER("a", CPU("0: x", "50,3,4") WALL("90,20000,30000", "10000,20003,30004", "10090")),
     "a@0=90(x=50) a@1=3 a@2=4 "},
    {LAYER("a", CPU("0: v", "1,6,7") CPU("1: w", "2,8,9") CPU("2: x", "3,20000,30000")
                    CPU("3: y", "4,20008,30009") CPU("4: z", "5") WALL("90", "10000", "10090")),
     "a@0=90(v=1)(w=2)(x=3)(y=4)(z=5) a@1=8(z=6) a@2=9(z=7) "},
    /* One kernel ran once, and another twice. */
    {LAYER("a", CPU("0: x", "50,9,22") CPU("1: y", "9,21,31") CPU("2: z", "20,40,30000")
                    WALL("90,20000,30031", "10000,20040", "10090")),
     "a@0=90(x=50)(y=9)(z=20) a@1=40(y=9)(z=21) a@2=31(z=22) "},
    /* The kernel that ran once is not the first: known by its name, or guessed from its time. */
    {LAYER("a", CPU("0: x", "20,21,22") CPU("1: Transpose", "20,30,31")
                    WALL("90,20000,30000", "10000,20030,30031", "10090")),
     "a@0=90(x=20)(Transpose=20) a@1=30(x=21) a@2=31(x=22) "},
    {LAYER("a", CPU("0: x", "5,5,6") CPU("1: y", "80,30,31")
                    WALL("90,20000,30000", "10000,20030,30031", "10090")),
     "a@0=90(x=5)(y=80) a@1=30(x=5) a@2=31(x=6) uneven-arrays "},
    /* Its name says so, and its time does not. */
    {LAYER("a", CPU("0: x", "80,2,3") CPU("1: Transpose", "2,30,31")
                    WALL("90,20000,30000", "10000,20030,30031", "10090")),
     "a@0=90(x=80)(Transpose=2) a@1=30(x=2) a@2=31(x=3) uneven-arrays "},
    /* A short array of stops is no shift. */
    {LAYER("a", CPU("0: x", "7,8,9") WALL("100,100,100", "10000,20000,30000", "10100")),
     "a@0=100(x=7) a@1=100(x=8) a@2=100(x=9) "},

    /* An event of the first inference alone: in its place, and with the others moved up. */
    {EVENT("Working Memory Allocation_#1", WALL("500", "10100", "10600")) LAYER("a", FIRST_100),
     "a@0=100 a@1=100 a@2=100 "},
    {EVENT("Working Memory Allocation_#1",
           WALL("500,101,102", "10000,20000,30000", "10500,20101,30102"))
         LAYER("a", WALL("100,8,9", "10500,20200,30200", "10600,20208,30209"))
             LAYER("b", WALL("7", "10600", "10607")),
     "a@0=100 a@1=101 a@2=102 b@0=7 b@1=8 b@2=9 uneven-arrays "},
    /* Inferences that stopped early: all after the first, and the second alone. */
    {EVENT("Working Memory Allocation_#1",
           WALL("500,2,2", "10100,20100,30100", "10600,20102,30102")) LAYER("a", FIRST_100)
         LAYER("b", WALL("7", "10600", "10607")),
     "a@0=100 a@1=100 a@2=100 b@0=7 uneven-arrays "},
    {LAYER("a", FIRST_100) LAYER("b", WALL("7,8", "10100,30100", "10107,30108")),
     "a@0=100 a@1=100 a@2=100 b@0=7 b@2=8 uneven-arrays "},

    /* Longer than the inference. */
    {LAYER("a", WALL("100,1001,1000", "10000,20000,30000", "10100,21001,31000")),
     "a@0=100 a@2=1000 impossible-time "},
    {LAYER("a", ARRAY("Wall clock time", "5,2000")), "a@-1=5 uneven-arrays impossible-time "},
    /* Longer together, where the clock shows which is wrong and where it does not. */
    {LAYER("a", FIRST_100) LAYER("b", WALL("7,950,9", "10100,20100,30100", "10107,20108,30109")),
     "a@0=100 a@1=100 a@2=100 b@0=7 b@2=9 impossible-time "},
    {LAYER("a", FIRST_100) LAYER("b", WALL("7,950,9", "10100,20000,30100", "10107,20950,30109")),
     "a@0=100 a@2=100 b@0=7 b@2=9 impossible-time "},
    /* Only the start is wrong. */
    {LAYER("a", WALL("5,6,7", "10000,25000,30000", "10005,25006,30007")),
     "a@0=5 a@1=6 a@2=7 impossible-time "},
    /* A CPU's kernels must fit their workload, and a GPU's an inference that waits for them. */
    {LAYER("a", CPU("0: x", "101,60,50") CPU("1: y", "9,60,50") FIRST_100),
     "a@0=100(y=9) a@1=100 a@2=100(x=50)(y=50) impossible-time "},
    {LAYER("a", GPU("0: x", "800,800,5000") FIRST_100),
     "a@0=100(x=800) a@1=100(x=800) a@2=100(x=5000) "},
    {LAYER("a", GPU("0: x", "800,800,5000") FIRST_100)
         COPY(WALL("1,1,1", "10999,20999,30999", "11000,21000,31000")),
     "a@0=100(x=800) a@1=100(x=800) a@2=100 CopyMemGeneric@0=1 CopyMemGeneric@1=1 "
     "CopyMemGeneric@2=1 impossible-time "},
};

static tld_profile *import(const char *events)
{
    bytes text = {0};
    bytes_printf(&text, "{\"ArmNN\": {\"inference_measurements_#1\": {%s%s}}}", INFERENCES, events);
    struct json_site site;
    ck_assert(json_find_site((struct slice){text.data, text.data + text.size}, &site));
    struct json_sifted sifted = json_extract(&site, text.size);
    const char *cause;
    json_object *document = json_parse_skeleton(&sifted.skeleton, &cause);
    ck_assert_ptr_nonnull(document);
    const struct json_network network = {
        json_object_object_get(document, "inference_measurements_#1")};
    tld_profile *profile = tld_profile_new();
    ASSERT_OK(json_add_network(profile, &network));
    ASSERT_OK(tld_profile_finish(profile, 0));
    json_object_put(document);
    json_skeleton_free(&sifted.skeleton);
    bytes_free(&text);
    return profile;
}

static void describe_span(bytes *to, const tld_profile *profile, size_t id)
{
    const tld_span *span = tld_profile_span(profile, id);
    const tld_inference *inference = tld_profile_inference(profile, span->inference);
    if (inference) {
        ck_assert_uint_ge(span->start, inference->span.start);
        ck_assert_uint_le(span->start + span->duration,
                          inference->span.start + inference->span.duration);
    }
    bytes_printf(to, "%s@%d=%g", tld_profile_layer(profile, span->layer)->name,
                 inference ? (int)span->inference : -1, (double)span->duration / 1000);
    const tld_kernel_run *run;
    for (size_t i = 0; (run = tld_profile_kernel_run(profile, i)); i++)
        if (run->span == id)
            bytes_printf(to, "(%s=%g)", tld_profile_kernel(profile, run->kernel)->name,
                         (double)run->duration / 1000);
    bytes_printf(to, " ");
}

START_TEST(each_time_goes_where_it_belongs)
{
    tld_profile *profile = import(cases[_i].events);
    bytes found = {0};
    for (size_t id = 0; tld_profile_span(profile, id); id++)
        describe_span(&found, profile, id);
    for (size_t id = 0; tld_profile_problem(profile, id); id++)
        bytes_printf(&found, "%s ", tld_profile_problem(profile, id)->rule);
    ck_assert_str_eq(bytes_text(&found), cases[_i].expected);
    bytes_free(&found);
    tld_profile_free(profile);
}
END_TEST

#define TIMES(values) ARRAY("Wall clock time", values)

static const struct {
    const char *events;
    const char *expected; /* each stage as PARENT/NAME=COUNT,TOTAL */
    const char *warning;  /* a part of the one on untimed work */
} stages[] = {
    /* Events of one label add up, and what holds the workloads is no stage. */
    {EVENT("Execute_#2", TIMES("900,900,900") LAYER("a", FIRST_100 EVENT("Sync_#3", TIMES("1,2,3"))
                                                             EVENT("Sync_#4", TIMES("4,5,6")))),
     "a/Sync=6,21 ", "a backend that times no workloads"},
    {EVENT("Execute_#2",
           TIMES("900,900,900")
               EVENT("Npu_#3", TIMES("800,800,800") EVENT("Wait_#4", TIMES("700,700,700")))),
     "inference/Npu=3,2400 Npu/Wait=3,2100 ", "700 us of it is in the stage 'Wait'"},
    /* The later values in the first array are the next event's. */
    {EVENT("Allocation_#1", WALL("500,101,102", "10000,20000,30000", "10500,20101,30102"))
         LAYER("a", WALL("100,8,9", "10500,20200,30200", "10600,20208,30209"))
             LAYER("b", WALL("7", "10600", "10607")),
     "inference/Allocation=1,500 ", ""},
    /* Longer than its inference. */
    {EVENT("Prepare_#2", TIMES("5,1001,6")), "inference/Prepare=2,11 ", ""},
};

START_TEST(other_events_are_stages)
{
    tld_profile *profile = import(stages[_i].events);
    bytes found = {0};
    for (size_t id = 0; id < profile->stages.count; id++) {
        const tld_stage *stage = &profile->stages.at[id];
        bytes_printf(&found, "%s/%s=%d,%g ", stage->parent, stage->name, (int)stage->time.count,
                     (double)stage->time.total / 1000);
    }
    ck_assert_str_eq(bytes_text(&found), stages[_i].expected);
    for (size_t id = 0; tld_profile_advice(profile, id); id++)
        bytes_printf(&found, "%s", tld_profile_advice(profile, id)->message);
    ck_assert_ptr_nonnull(strstr(bytes_text(&found), stages[_i].warning));
    bytes_free(&found);
    tld_profile_free(profile);
}
END_TEST

SUITE(network)
{
    ADD_CASES(tests, other_events_are_stages, stages);
    ADD_CASES(tests, each_time_goes_where_it_belongs, cases);
}
