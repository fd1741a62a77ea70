/* Thirty small MPI programs with known performance faults, for SimGrid's SMPI.
 *
 * Usage: programs NAME FAULT
 * FAULT is 1 for the faulty program and 0 for its fixed twin. The last six
 * programs have no fault and ignore it. Computing is simulated, and messages
 * have realistic sizes but carry data only where it steers the program.
 */
#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define WORLD MPI_COMM_WORLD
#define KIB 1024
#define BUFFER_BYTES (4 * KIB * KIB)
#define MAX_RANKS 32
#define MAX_FACES 6

enum { TAG_DATA, TAG_TASK, TAG_RESULT, TAG_TOKEN, TAG_FACE };

static int rank, ranks, faulty;
static char *outbox, *inbox;
static double host_slowdown = 1.0;

/* ---- Shared parts ---- */

/* A repeatable number in [0, 1) for a pair of keys. */
static double uniform(uint64_t stream, uint64_t index)
{
    uint64_t x = (stream + 1) * 0x9e3779b97f4a7c15u + index * 0xd1b54a32d192ed03u;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return (double)((x ^ (x >> 31)) >> 11) / 9007199254740992.0;
}

/* Computes for the given time, give or take 3%. */
static void compute(double ms)
{
    static uint64_t counter;
    double jitter = 0.97 + 0.06 * uniform(rank, counter++);
    smpi_execute_flops(ms * jitter * host_slowdown * 1e6);
}

static double bell(double distance, double width)
{
    return exp(-0.5 * distance * distance / (width * width));
}

static NOINLINE double global_sum(double value, MPI_Comm comm)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, comm);
    return value;
}

static NOINLINE void load_input(int bytes, double setup_ms)
{
    MPI_Bcast(inbox, bytes, MPI_BYTE, 0, WORLD);
    compute(setup_ms);
}

/* A Cartesian decomposition. Faces 2d and 2d+1 are the two ends of axis d. */
struct grid {
    MPI_Comm comm;
    int faces, extent[3], position[3], neighbour[MAX_FACES];
    MPI_Request pending[2 * MAX_FACES];
};

static NOINLINE struct grid make_grid(MPI_Comm parent, int axes, int periodic)
{
    struct grid grid = {.faces = 2 * axes};
    int periods[3] = {periodic, periodic, periodic}, size, me;
    MPI_Comm_size(parent, &size);
    MPI_Comm_rank(parent, &me);
    MPI_Dims_create(size, axes, grid.extent);
    MPI_Cart_create(parent, axes, grid.extent, periods, 0, &grid.comm);
    MPI_Cart_coords(grid.comm, me, axes, grid.position);
    for (int axis = 0; axis < axes; axis++)
        MPI_Cart_shift(grid.comm, axis, 1, &grid.neighbour[2L * axis],
                       &grid.neighbour[2 * axis + 1]);
    return grid;
}

static NOINLINE void start_halo(struct grid *grid, int bytes)
{
    for (int face = 0; face < grid->faces; face++)
        MPI_Irecv(inbox + (long)face * bytes, bytes, MPI_BYTE, grid->neighbour[face],
                  TAG_FACE + (face ^ 1), grid->comm, &grid->pending[face]);
    for (int face = 0; face < grid->faces; face++)
        MPI_Isend(outbox + (long)face * bytes, bytes, MPI_BYTE, grid->neighbour[face],
                  TAG_FACE + face, grid->comm, &grid->pending[grid->faces + face]);
}

static NOINLINE void finish_halo(struct grid *grid)
{
    MPI_Waitall(2 * grid->faces, grid->pending, MPI_STATUSES_IGNORE);
}

static NOINLINE void shift_halo(const struct grid *grid, int bytes)
{
    for (int face = 0; face < grid->faces; face++)
        MPI_Sendrecv(outbox, bytes, MPI_BYTE, grid->neighbour[face], TAG_FACE + face, inbox, bytes,
                     MPI_BYTE, grid->neighbour[face ^ 1], TAG_FACE + face, grid->comm,
                     MPI_STATUS_IGNORE);
}

/* ---- Weather and hydrology ---- */

static NOINLINE void advance_dynamics(const struct grid *globe)
{
    for (int stage = 0; stage < 2; stage++) {
        shift_halo(globe, 8 * KIB);
        compute(3.0);
    }
}

static NOINLINE void shortwave_radiation(const struct grid *globe)
{
    int in_daylight = globe->position[1] == 1 || globe->position[1] == 2;
    int antipode = rank ^ 2;
    compute(2.0);
    if (faulty) {
        if (in_daylight)
            compute(24.0);
        return;
    }
    MPI_Sendrecv_replace(inbox, 48 * KIB, MPI_BYTE, antipode, TAG_TASK, antipode, TAG_TASK, WORLD,
                         MPI_STATUS_IGNORE);
    compute(12.0);
    MPI_Sendrecv_replace(inbox, 16 * KIB, MPI_BYTE, antipode, TAG_RESULT, antipode, TAG_RESULT,
                         WORLD, MPI_STATUS_IGNORE);
}

/* Climate model. Every fourth step, only the day side has shortwave radiation
 * to compute. The twin shares columns between opposite longitudes. */
static NOINLINE void daylight_radiation(void)
{
    struct grid globe = make_grid(WORLD, 2, 1);
    load_input(16 * KIB, 6.0);
    for (int step = 0; step < 48; step++) {
        advance_dynamics(&globe);
        if (step % 4 == 3)
            shortwave_radiation(&globe);
        global_sum(1.0, WORLD);
    }
    MPI_Comm_free(&globe.comm);
}

static double storm_work_ms(int strip, int step)
{
    return 9.0 * bell(strip - step * (ranks - 1) / 59.0, 0.8);
}

static NOINLINE void cloud_microphysics(int step)
{
    double share_ms = 0;
    if (faulty) {
        compute(2.0 + storm_work_ms(rank, step));
        return;
    }
    for (int strip = 0; strip < ranks; strip++)
        share_ms += storm_work_ms(strip, step) / ranks;
    MPI_Alltoall(outbox, KIB, MPI_BYTE, inbox, KIB, MPI_BYTE, WORLD);
    compute(2.0 + share_ms);
    MPI_Alltoall(outbox, KIB, MPI_BYTE, inbox, KIB, MPI_BYTE, WORLD);
}

/* Storm model. The costly cloudy columns drift across all the strips. The twin
 * deals the columns out evenly for the microphysics. */
static NOINLINE void squall_line(void)
{
    struct grid strips = make_grid(WORLD, 1, 0);
    compute(8.0);
    for (int step = 0; step < 60; step++) {
        double wind = rank;
        start_halo(&strips, 20 * KIB);
        compute(5.0);
        finish_halo(&strips);
        cloud_microphysics(step);
        MPI_Allreduce(MPI_IN_PLACE, &wind, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    }
    MPI_Comm_free(&strips.comm);
}

/* Rank r drains into rank (r - 1) / 2, so rank 0 holds the river mouth. */
static NOINLINE void route_hours(int hours)
{
    for (int tributary = 2 * rank + 1; tributary <= 2 * rank + 2 && tributary < ranks; tributary++)
        MPI_Recv(inbox, 32 * hours, MPI_DOUBLE, tributary, TAG_DATA, WORLD, MPI_STATUS_IGNORE);
    compute(0.6 * hours);
    if (rank > 0)
        MPI_Send(outbox, 32 * hours, MPI_DOUBLE, (rank - 1) / 2, TAG_DATA, WORLD);
}

/* River network. A basin routes a whole day before it passes any flow
 * downstream. The twin passes the flow on hour by hour. */
static NOINLINE void river_routing(void)
{
    int hours_per_message = faulty ? 24 : 1;
    load_input(32 * KIB, 5.0);
    for (int day = 0; day < 14; day++) {
        compute(42.0); /* rainfall and runoff */
        for (int hour = 0; hour < 24; hour += hours_per_message)
            route_hours(hours_per_message);
        global_sum(1.0, WORLD); /* reservoir storage sets tomorrow's releases */
    }
}

static NOINLINE void write_field(void)
{
    const double encode_slab_ms = 0.7;
    if (!faulty) {
        long bytes = 96L * KIB, offset = 0;
        compute(encode_slab_ms);
        MPI_Exscan(&bytes, &offset, 1, MPI_LONG, MPI_SUM, WORLD);
    } else if (rank > 0) {
        MPI_Send(outbox, 96 * KIB, MPI_BYTE, 0, TAG_DATA, WORLD);
    } else {
        compute(encode_slab_ms);
        for (int source = 1; source < ranks; source++) {
            MPI_Recv(inbox, 96 * KIB, MPI_BYTE, source, TAG_DATA, WORLD, MPI_STATUS_IGNORE);
            compute(encode_slab_ms);
        }
    }
}

/* Regional forecast. Rank 0 encodes and writes every slab of the history file.
 * In the twin each rank writes its own. */
static NOINLINE void forecast_history(void)
{
    struct grid region = make_grid(WORLD, 2, 0);
    load_input(8 * KIB, 10.0);
    for (int step = 1; step <= 50; step++) {
        shift_halo(&region, 6 * KIB);
        compute(9.0);
        if (step % 10 == 0)
            for (int field = 0; field < 3; field++)
                write_field();
    }
    MPI_Comm_free(&region.comm);
}

static NOINLINE void run_atmosphere(struct grid *air)
{
    for (int substep = 0; substep < 6; substep++) {
        start_halo(air, 4 * KIB);
        compute(27.0 / air->extent[0]);
        finish_halo(air);
    }
}

static NOINLINE void run_catchment(const struct grid *soil)
{
    for (int iteration = 0; iteration < 3; iteration++) {
        compute(36.0 / soil->extent[0]);
        global_sum(1.0, soil->comm);
    }
}

static NOINLINE void exchange_fluxes(MPI_Comm component, int is_leader, int other_leader)
{
    MPI_Gather(outbox, KIB, MPI_BYTE, inbox, KIB, MPI_BYTE, 0, component);
    if (is_leader)
        MPI_Sendrecv_replace(inbox, 12 * KIB, MPI_BYTE, other_leader, TAG_DATA, other_leader,
                             TAG_DATA, WORLD, MPI_STATUS_IGNORE);
    MPI_Bcast(inbox, 12 * KIB, MPI_BYTE, 0, component);
}

/* Coupled atmosphere and catchment. The catchment has 4 of the 15 ranks and
 * needs 6, which the twin gives it. */
static NOINLINE void land_coupling(void)
{
    int first_land = faulty ? 11 : 9, is_land = rank >= first_land;
    MPI_Comm component;
    MPI_Comm_split(WORLD, is_land, rank, &component);
    struct grid grid = make_grid(component, 1, 0);
    for (int window = 0; window < 25; window++) {
        if (is_land)
            run_catchment(&grid);
        else
            run_atmosphere(&grid);
        exchange_fluxes(component, grid.position[0] == 0, is_land ? 0 : first_land);
    }
    MPI_Comm_free(&grid.comm);
    MPI_Comm_free(&component);
}

static NOINLINE void orthogonalise(int basis_vectors)
{
    double products[32] = {0};
    int batch = faulty ? 1 : basis_vectors;
    for (int first = 0; first < basis_vectors; first += batch) {
        compute(0.03 * batch);
        MPI_Allreduce(MPI_IN_PLACE, products + first, batch, MPI_DOUBLE, MPI_SUM, WORLD);
    }
}

/* Steady groundwater flow by one GMRES solve. Each dot product has its own
 * reduction. The twin reduces all those of an iteration together. */
static NOINLINE void aquifer_gmres(void)
{
    struct grid layers = make_grid(WORLD, 1, 0);
    compute(4.0);
    for (int iteration = 1; iteration <= 32; iteration++) {
        shift_halo(&layers, KIB);
        compute(2.8);
        orthogonalise(iteration);
    }
    MPI_Comm_free(&layers.comm);
}

/* ---- Combustion ---- */

static double stiff_cells_ms(int slab)
{
    return 14.0 * bell(slab - 12.0, 1.0);
}

static NOINLINE void integrate_chemistry(void)
{
    double mean_ms = 0;
    for (int slab = 0; slab < ranks; slab++)
        mean_ms += stiff_cells_ms(slab) / ranks;
    compute(1.5 + (faulty ? stiff_cells_ms(rank) : mean_ms));
}

static NOINLINE void transport_half_step(struct grid *slabs)
{
    start_halo(slabs, 12 * KIB);
    finish_halo(slabs);
    compute(4.0);
}

/* Burner flame with Strang splitting and no collective in the loop. The stiff
 * cells lie in three slabs. The twin cuts the mesh by measured cost. */
static NOINLINE void flame_front(void)
{
    struct grid slabs = make_grid(WORLD, 1, 0);
    load_input(40 * KIB, 7.0);
    for (int step = 0; step < 45; step++) {
        transport_half_step(&slabs);
        integrate_chemistry();
        transport_half_step(&slabs);
    }
    MPI_Reduce(outbox, inbox, 53, MPI_DOUBLE, MPI_SUM, 0, WORLD);
    MPI_Comm_free(&slabs.comm);
}

static NOINLINE void exchange_species(const struct grid *duct, int species)
{
    int batch = faulty ? 1 : species;
    for (int first = 0; first < species; first += batch)
        shift_halo(duct, 128 * batch);
}

/* Reacting duct flow. Each of 22 species has its own tiny halo messages. The
 * twin packs them into one for each neighbour. */
static NOINLINE void species_halos(void)
{
    struct grid duct = make_grid(WORLD, 1, 1);
    load_input(4 * KIB, 3.0);
    for (int step = 0; step < 20; step++) {
        for (int stage = 0; stage < 3; stage++) {
            exchange_species(&duct, 22);
            compute(2.6);
        }
        global_sum(1.0, WORLD);
    }
    MPI_Comm_free(&duct.comm);
}

enum { NO_TASK = -1, FLAMELETS = 200 };

/* Hands tasks out on demand; each result also asks for the next task. */
static NOINLINE void serve_tasks(int tasks, double merge_ms)
{
    int next = 0, busy = ranks - 1, stop = NO_TASK;
    for (int worker = 1; worker < ranks; worker++, next++)
        MPI_Send(&next, 1, MPI_INT, worker, TAG_TASK, WORLD);
    while (busy > 0) {
        MPI_Status status;
        MPI_Recv(inbox, 4 * KIB, MPI_BYTE, MPI_ANY_SOURCE, TAG_RESULT, WORLD, &status);
        compute(merge_ms);
        MPI_Send(next < tasks ? &next : &stop, 1, MPI_INT, status.MPI_SOURCE, TAG_TASK, WORLD);
        if (next++ >= tasks)
            busy--;
    }
}

static NOINLINE void work_on_tasks(double (*cost_ms)(int task))
{
    for (;;) {
        int task;
        MPI_Recv(&task, 1, MPI_INT, 0, TAG_TASK, WORLD, MPI_STATUS_IGNORE);
        if (task == NO_TASK)
            return;
        compute(cost_ms(task));
        MPI_Send(outbox, 4 * KIB, MPI_BYTE, 0, TAG_RESULT, WORLD);
    }
}

static double flamelet_ms(int task)
{
    int flamelet = faulty ? task : FLAMELETS - 1 - task;
    return flamelet >= FLAMELETS - 3 ? 130.0 : 5.0 + 6.0 * uniform(101, flamelet);
}

/* Flamelet table built by a master and workers. The three long solves near
 * extinction go out last. The twin starts with them. */
static NOINLINE void flamelet_table(void)
{
    load_input(24 * KIB, 2.0);
    if (rank == 0)
        serve_tasks(FLAMELETS, 0.02);
    else
        work_on_tasks(flamelet_ms);
    MPI_Bcast(inbox, 32 * KIB, MPI_BYTE, 0, WORLD);
}

static NOINLINE void correct_pressure(const struct grid *mesh, int iterations)
{
    for (int iteration = 0; iteration < iterations; iteration++) {
        shift_halo(mesh, 2 * KIB);
        compute(3.0);
        global_sum(1.0, mesh->comm);
    }
}

/* Engine cylinder with a pressure solver. The node that holds ranks 16 to 19
 * takes 45% longer over everything. The twin runs on a sound node. */
static NOINLINE void engine_cylinder(void)
{
    if (faulty && rank / 4 == 4)
        host_slowdown = 1.45;
    struct grid mesh = make_grid(WORLD, 2, 0);
    load_input(16 * KIB, 12.0);
    for (int crank_angle = 0; crank_angle < 24; crank_angle++) {
        compute(2.0); /* move the piston */
        shift_halo(&mesh, 10 * KIB);
        compute(8.0); /* momentum and combustion */
        correct_pressure(&mesh, 2 + (int)(4 * uniform(102, crank_angle)));
    }
    MPI_Comm_free(&mesh.comm);
}

/* ---- Electromagnetics ---- */

static double absorber_ms(const struct grid *box)
{
    const double wall_ms = 1.4;
    int walls = 0;
    for (int face = 0; face < box->faces; face++)
        walls += box->neighbour[face] == MPI_PROC_NULL;
    return wall_ms * (faulty ? walls : 2.0 * (box->extent[0] + box->extent[1]) / ranks);
}

/* Updates one field and passes it one way along each axis. */
static NOINLINE void update_field(const struct grid *box, int side)
{
    MPI_Request requests[4];
    compute(2.5 + absorber_ms(box));
    for (int axis = 0; axis < 2; axis++) {
        int face = 2 * axis + side;
        MPI_Irecv(inbox + axis * 4L * KIB, 4 * KIB, MPI_BYTE, box->neighbour[face ^ 1],
                  TAG_FACE + face, box->comm, &requests[2L * axis]);
        MPI_Isend(outbox, 4 * KIB, MPI_BYTE, box->neighbour[face], TAG_FACE + face, box->comm,
                  &requests[2 * axis + 1]);
    }
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

/* FDTD on 5 by 5 tiles. The corner tiles hold two absorbing layers each and set
 * the pace. The twin sizes the tiles by cost. */
static NOINLINE void fdtd_absorber(void)
{
    struct grid box = make_grid(WORLD, 2, 0);
    compute(5.0);
    for (int step = 0; step < 70; step++) {
        update_field(&box, 0); /* magnetic */
        update_field(&box, 1); /* electric */
    }
    global_sum(1.0, WORLD);
    MPI_Comm_free(&box.comm);
}

static NOINLINE void pass_planes(struct grid *guide)
{
    const int bytes = 160 * KIB;
    if (!faulty) {
        start_halo(guide, bytes);
        finish_halo(guide);
        return;
    }
    for (int face = 0; face < 2; face++) {
        MPI_Send(outbox, bytes, MPI_BYTE, guide->neighbour[face], TAG_DATA, guide->comm);
        MPI_Recv(inbox, bytes, MPI_BYTE, guide->neighbour[face ^ 1], TAG_DATA, guide->comm,
                 MPI_STATUS_IGNORE);
    }
}

/* Waveguide cut into slices. Every rank sends a large plane before it receives,
 * so the transfers go one after another. The twin posts them together. */
static NOINLINE void waveguide_planes(void)
{
    struct grid guide = make_grid(WORLD, 1, 0);
    load_input(2 * KIB, 4.0);
    for (int step = 0; step < 40; step++) {
        compute(14.0);
        pass_planes(&guide);
        global_sum(1.0, WORLD); /* stored energy */
    }
    MPI_Comm_free(&guide.comm);
}

static NOINLINE void fill_impedance_matrix(void)
{
    const int blocks_per_rank = 20, blocks = blocks_per_rank * ranks;
    for (int local = 0; local < blocks_per_rank; local++) {
        int folded = local * ranks + (local % 2 ? ranks - 1 - rank : rank);
        int row_block = faulty ? rank * blocks_per_rank + local : folded;
        compute(14.0 * (row_block + 1) / blocks);
    }
    MPI_Alltoall(outbox, 32 * KIB, MPI_BYTE, inbox, 32 * KIB, MPI_BYTE, WORLD);
}

/* Method of moments. Before the balanced solve, each rank fills consecutive
 * rows of a triangular matrix. The twin deals the rows out back and forth. */
static NOINLINE void antenna_matrix(void)
{
    load_input(20 * KIB, 3.0);
    fill_impedance_matrix();
    for (int iteration = 0; iteration < 55; iteration++) {
        MPI_Allgather(outbox, KIB, MPI_BYTE, inbox, KIB, MPI_BYTE, WORLD);
        compute(4.5);
        global_sum(1.0, WORLD);
    }
    compute(6.0); /* far-field pattern */
    MPI_Reduce(outbox, inbox, 360, MPI_DOUBLE, MPI_SUM, 0, WORLD);
}

static NOINLINE void multipole_product(struct grid *boxes)
{
    compute(2.0); /* aggregate */
    start_halo(boxes, 2000 * KIB);
    if (faulty)
        finish_halo(boxes);
    compute(7.0); /* near field, from local data only */
    if (!faulty)
        finish_halo(boxes);
    compute(3.0); /* translate and disaggregate */
}

/* Radar cross-section by the fast multipole method. Ranks wait for large
 * expansions before the near field. The twin computes it while they travel. */
static NOINLINE void radar_multipole(void)
{
    struct grid boxes = make_grid(WORLD, 1, 1);
    load_input(30 * KIB, 9.0);
    for (int angle = 0; angle < 9; angle++) {
        compute(1.5);
        for (int iteration = 0; iteration < 4 + angle % 3; iteration++) {
            multipole_product(&boxes);
            global_sum(1.0, WORLD);
        }
        MPI_Reduce(outbox, inbox, 4, MPI_DOUBLE, MPI_SUM, 0, WORLD);
    }
    MPI_Comm_free(&boxes.comm);
}

/* ---- Materials and phase fields ---- */

static NOINLINE void relax_field(const struct grid *melt, double ms, int sweep)
{
    int interrupted = faulty && uniform(200 + rank, sweep) < 0.025;
    compute(ms + (interrupted ? 4.0 + 5.0 * uniform(300 + rank, sweep) : 0.0));
    shift_halo(melt, 3 * KIB);
}

/* Dendrite growth. A system daemon stops ranks at random for 4 to 9 ms. The
 * twin runs with the daemon off. */
static NOINLINE void dendrite_growth(void)
{
    struct grid melt = make_grid(WORLD, 2, 1);
    compute(4.0);
    for (int step = 0; step < 80; step++) {
        relax_field(&melt, 4.0, 2 * step);     /* phase */
        relax_field(&melt, 2.5, 2 * step + 1); /* solute */
        global_sum(1.0, WORLD);
    }
    MPI_Comm_free(&melt.comm);
}

static NOINLINE void remap_grains(void)
{
    const double check_overlaps_ms = 18.0;
    int keeper = ranks - 1;
    if (faulty) {
        MPI_Gather(outbox, 512, MPI_BYTE, inbox, 512, MPI_BYTE, keeper, WORLD);
        if (rank == keeper)
            compute(check_overlaps_ms);
        MPI_Bcast(inbox, 64 * ranks, MPI_BYTE, keeper, WORLD);
    } else {
        MPI_Allgather(outbox, 512, MPI_BYTE, inbox, 512, MPI_BYTE, WORLD);
        compute(check_overlaps_ms / ranks);
        MPI_Allgather(outbox, 64, MPI_BYTE, inbox, 64, MPI_BYTE, WORLD);
    }
    compute(0.8);
}

/* Grain growth. The last rank alone checks all grains for overlaps, ever less
 * often as they coarsen. The twin divides the grains among the ranks. */
static NOINLINE void grain_tracker(void)
{
    struct grid sample = make_grid(WORLD, 3, 1);
    int next_remap = 1;
    load_input(6 * KIB, 5.0);
    for (int step = 0; step < 64; step++) {
        start_halo(&sample, 8 * KIB);
        compute(5.0);
        finish_halo(&sample);
        compute(1.0);
        if (step == next_remap) {
            remap_grains();
            next_remap += 3 + step / 12;
        }
    }
    MPI_Comm_free(&sample.comm);
}

static NOINLINE void create_defects(void)
{
    int first_id = 0, created = 40;
    if (!faulty) {
        compute(2.2);
        MPI_Exscan(&created, &first_id, 1, MPI_INT, MPI_SUM, WORLD);
        return;
    }
    if (rank > 0)
        MPI_Recv(&first_id, 1, MPI_INT, rank - 1, TAG_TOKEN, WORLD, MPI_STATUS_IGNORE);
    compute(2.2);
    first_id += created;
    if (rank < ranks - 1)
        MPI_Send(&first_id, 1, MPI_INT, rank + 1, TAG_TOKEN, WORLD);
}

/* Kinetic Monte Carlo of radiation damage. Ranks create defects in turn so as
 * to number them. The twin creates them at once and numbers them by a scan. */
static NOINLINE void defect_numbering(void)
{
    struct grid lattice = make_grid(WORLD, 2, 1);
    compute(3.0);
    for (int dose = 0; dose < 18; dose++) {
        create_defects();
        global_sum(1.0, WORLD); /* total event rate */
        for (int sector = 0; sector < 4; sector++) {
            compute(5.5);
            shift_halo(&lattice, KIB);
        }
    }
    MPI_Comm_free(&lattice.comm);
}

static NOINLINE void pencil_transform(MPI_Comm row, MPI_Comm column)
{
    compute(2.2);
    MPI_Alltoall(outbox, 8 * KIB, MPI_BYTE, inbox, 8 * KIB, MPI_BYTE, row);
    compute(2.2);
    MPI_Alltoall(outbox, 8 * KIB, MPI_BYTE, inbox, 8 * KIB, MPI_BYTE, column);
    compute(2.2);
}

/* Spectral Cahn-Hilliard solver. The host of rank 6 overheats at step 22 and
 * falls to half speed. The twin runs on a sound host. */
static NOINLINE void spinodal_spectral(void)
{
    MPI_Comm row, column;
    MPI_Comm_split(WORLD, rank / 4, rank, &row);
    MPI_Comm_split(WORLD, rank % 4, rank, &column);
    compute(10.0);
    for (int step = 0; step < 40; step++) {
        if (faulty && rank == 6 && step == 22)
            host_slowdown = 2.0;
        compute(1.5);
        pencil_transform(row, column);
        compute(0.5);
        pencil_transform(column, row);
    }
    global_sum(1.0, WORLD);
    MPI_Comm_free(&row);
    MPI_Comm_free(&column);
}

/* ---- Neuroscience ---- */

enum { TRACE_BYTES = 80 * KIB, COLUMN_RANKS = 4 };

static NOINLINE void post_trace_receives(MPI_Comm column, MPI_Request *requests)
{
    for (int cell_rank = 1; cell_rank < COLUMN_RANKS; cell_rank++)
        MPI_Irecv(inbox + (long)cell_rank * TRACE_BYTES, TRACE_BYTES, MPI_BYTE, cell_rank, TAG_DATA,
                  column, &requests[cell_rank - 1]);
}

static NOINLINE void advance_electrode(MPI_Comm column)
{
    MPI_Request requests[COLUMN_RANKS - 1];
    if (!faulty)
        post_trace_receives(column, requests);
    compute(9.4); /* field potential from the previous interval's currents */
    if (faulty)
        post_trace_receives(column, requests);
    for (int left = COLUMN_RANKS - 1; left > 0; left--) {
        int arrived;
        MPI_Waitany(COLUMN_RANKS - 1, requests, &arrived, MPI_STATUS_IGNORE);
        compute(0.2);
    }
}

static NOINLINE void advance_cells(MPI_Comm column)
{
    compute(4.0); /* membrane currents */
    MPI_Send(outbox, TRACE_BYTES, MPI_BYTE, 0, TAG_DATA, column);
    compute(5.7); /* channels and synapses */
}

/* Cortical columns, each with an electrode rank that posts its receives only
 * after its own work and so blocks the senders. The twin posts them first. */
static NOINLINE void cortex_electrodes(void)
{
    MPI_Comm column;
    MPI_Comm_split(WORLD, rank / COLUMN_RANKS, rank, &column);
    load_input(12 * KIB, 8.0);
    for (int interval = 0; interval < 52; interval++) {
        if (rank % COLUMN_RANKS == 0)
            advance_electrode(column);
        else
            advance_cells(column);
        MPI_Allgather(outbox, 128, MPI_BYTE, inbox, 128, MPI_BYTE, WORLD); /* spikes */
    }
    MPI_Comm_free(&column);
}

static NOINLINE void filter_frame(int layers)
{
    if (rank > 0)
        MPI_Recv(inbox, 24 * KIB, MPI_BYTE, rank - 1, TAG_DATA, WORLD, MPI_STATUS_IGNORE);
    for (int layer = 0; layer < layers; layer++)
        compute(0.7);
    if (rank < ranks - 1)
        MPI_Ssend(outbox, 24 * KIB, MPI_BYTE, rank + 1, TAG_DATA, WORLD);
}

/* Visual pathway as a pipeline of 35 layers on 7 ranks. Rank 4 has 8 layers.
 * The twin gives every rank 5. */
static NOINLINE void visual_pathway(void)
{
    static const int layers_by_brain_area[] = {4, 5, 4, 5, 8, 5, 4};
    load_input(16 * KIB, 4.0);
    for (int frame = 0; frame < 180; frame++)
        filter_frame(faulty ? layers_by_brain_area[rank] : 5);
    MPI_Gather(outbox, 64, MPI_BYTE, inbox, 64, MPI_BYTE, 0, WORLD);
}

/* ---- Agent-based models ---- */

static double outbreak_ms(int district, int day)
{
    return district == 3 || district == 10 ? 13.0 * bell(day - 45.0, 11.0) : 0.0;
}

static NOINLINE void trace_contacts(int day)
{
    double mean_ms = 0;
    for (int district = 0; district < ranks; district++)
        mean_ms += outbreak_ms(district, day) / ranks;
    compute(4.0 + (faulty ? outbreak_ms(rank, day) : mean_ms));
}

static NOINLINE void move_commuters(int day)
{
    int leaving[MAX_RANKS], arriving[MAX_RANKS], offsets[MAX_RANKS];
    for (int district = 0; district < ranks; district++) {
        leaving[district] = (int)((day % 7 < 5 ? 1000 : 200) * uniform(400 + rank, district));
        offsets[district] = district * KIB;
    }
    MPI_Alltoall(leaving, 1, MPI_INT, arriving, 1, MPI_INT, WORLD);
    MPI_Alltoallv(outbox, leaving, offsets, MPI_BYTE, inbox, arriving, offsets, MPI_BYTE, WORLD);
}

/* Epidemic. An outbreak rises and falls in the two ranks that hold cities. The
 * twin spreads each city's households over all ranks. */
static NOINLINE void city_outbreak(void)
{
    load_input(48 * KIB, 15.0);
    for (int day = 0; day < 84; day++) {
        compute(day % 7 < 5 ? 3.0 : 1.5); /* daily plans */
        move_commuters(day);
        trace_contacts(day);
        MPI_Reduce(outbox, inbox, 4, MPI_LONG, MPI_SUM, 0, WORLD);
    }
}

static NOINLINE void apply_road_closures(int closures)
{
    int batch = faulty ? 1 : closures;
    for (int first = 0; first < closures; first += batch) {
        MPI_Bcast(inbox, 16 * batch, MPI_BYTE, 0, WORLD);
        compute(0.004 * batch);
        MPI_Allreduce(outbox, inbox, batch, MPI_INT, MPI_SUM, WORLD); /* cars rerouted */
    }
}

/* Traffic simulation. Every twelfth tick, 150 road closures are announced and
 * tallied one by one. The twin handles them as one list. */
static NOINLINE void traffic_closures(void)
{
    struct grid ring_road = make_grid(WORLD, 1, 1);
    compute(6.0);
    for (int tick = 0; tick < 60; tick++) {
        if (tick % 12 == 5)
            apply_road_closures(150);
        compute(3.0);
        shift_halo(&ring_road, 600);
    }
    global_sum(1.0, WORLD);
    MPI_Comm_free(&ring_road.comm);
}

/* ---- Finance ---- */

static const double NETTING_MS = 0.9;

static double trade_ms(int trade)
{
    return 5.0 + 4.0 * uniform(103, trade) + (faulty ? 0.0 : NETTING_MS);
}

/* Counterparty exposure by a master and workers. The master nets each result
 * before it answers. In the twin the workers net their own. */
static NOINLINE void swap_exposure(void)
{
    load_input(16 * KIB, 3.0);
    if (rank == 0)
        serve_tasks(600, 0.02 + (faulty ? NETTING_MS : 0.0));
    else
        work_on_tasks(trade_ms);
    MPI_Reduce(outbox, inbox, 256, MPI_DOUBLE, MPI_SUM, 0, WORLD);
}

static NOINLINE void revalue_book(MPI_Comm desk, int book, int quarter)
{
    int is_reset_quarter = (quarter + book) % 4 == 0;
    compute(is_reset_quarter ? 11.0 : 4.0);
    global_sum(1.0, desk);
    compute(1.0); /* rebalance the hedges */
}

/* Stress test of four independent books, whose costly quarters fall at
 * different times. A barrier keeps them in step. The twin drops it. */
static NOINLINE void stress_books(void)
{
    int book = rank / 3;
    MPI_Comm desk;
    MPI_Comm_split(WORLD, book, rank, &desk);
    load_input(10 * KIB, 4.0);
    for (int quarter = 0; quarter < 48; quarter++) {
        revalue_book(desk, book, quarter);
        if (faulty)
            MPI_Barrier(WORLD);
    }
    MPI_Reduce(outbox, inbox, 48, MPI_DOUBLE, MPI_SUM, 0, WORLD);
    MPI_Comm_free(&desk);
}

/* ---- Programs without a fault ---- */

enum { FLOOD_STEPS = 66, FLOOD_MAP_INTERVAL = 12 };

static NOINLINE void write_flood_maps(void)
{
    for (int map = 0; map < FLOOD_STEPS / FLOOD_MAP_INTERVAL; map++) {
        for (int tile = 0; tile < ranks - 1; tile++)
            MPI_Recv(inbox, 96 * KIB, MPI_BYTE, tile, TAG_DATA, WORLD, MPI_STATUS_IGNORE);
        compute(14.0);
    }
}

static NOINLINE void simulate_flood(MPI_Comm model)
{
    struct grid plain = make_grid(model, 2, 0);
    MPI_Request map_sent = MPI_REQUEST_NULL;
    for (int step = 1; step <= FLOOD_STEPS; step++) {
        shift_halo(&plain, 4 * KIB);
        compute(6.0 + 0.08 * step); /* the wet area grows in every tile */
        global_sum(1.0, model);
        if (step % FLOOD_MAP_INTERVAL == 0) {
            MPI_Wait(&map_sent, MPI_STATUS_IGNORE);
            MPI_Isend(outbox + 64L * KIB, 96 * KIB, MPI_BYTE, ranks - 1, TAG_DATA, WORLD,
                      &map_sent);
        }
    }
    MPI_Wait(&map_sent, MPI_STATUS_IGNORE);
    MPI_Comm_free(&plain.comm);
}

/* Flood model whose last rank is an output server and is meant to idle. */
static NOINLINE void flood_maps(void)
{
    int is_server = rank == ranks - 1;
    MPI_Comm team;
    MPI_Comm_split(WORLD, is_server, rank, &team);
    if (is_server)
        write_flood_maps();
    else
        simulate_flood(team);
    MPI_Comm_free(&team);
}

static NOINLINE void newton_solve(int iterations)
{
    for (int iteration = 0; iteration < iterations; iteration++) {
        compute(iteration % 5 == 0 ? 7.0 : 2.5); /* a new Jacobian now and then */
        global_sum(1.0, WORLD);
    }
}

/* Autoignition of a uniform mixture. Steps grow several times longer around
 * ignition, and some are rejected and redone, on all ranks alike. */
static NOINLINE void autoignition(void)
{
    struct grid vessel = make_grid(WORLD, 3, 1);
    load_input(36 * KIB, 20.0);
    for (int step = 0; step < 42; step++) {
        int iterations = 1 + (int)(12 * bell(step - 26.0, 3.0));
        shift_halo(&vessel, 2 * KIB);
        newton_solve(iterations);
        if (uniform(104, step) < 0.12)
            newton_solve(iterations + 1);
    }
    MPI_Comm_free(&vessel.comm);
}

static NOINLINE void smooth_level(const struct grid *mesh, int level)
{
    compute(9.0 / (1 << 2 * level));
    shift_halo(mesh, 8 * KIB >> level);
}

static NOINLINE void multigrid_cycle(const struct grid *mesh, int levels)
{
    for (int level = 0; level < levels; level++)
        smooth_level(mesh, level);
    for (int level = levels - 2; level >= 0; level--)
        smooth_level(mesh, level);
    global_sum(1.0, mesh->comm);
}

/* Frequency sweep of a cavity by three independent teams. Their solves differ
 * in length but add up the same, and the coarse levels are mostly messages. */
static NOINLINE void cavity_sweep(void)
{
    int team_number = rank % 3;
    MPI_Comm team;
    MPI_Comm_split(WORLD, team_number, rank, &team);
    struct grid mesh = make_grid(team, 1, 0);
    for (int frequency = 0; frequency < 12; frequency++) {
        compute(5.0);
        for (int cycle = 0; cycle < 1 + 2 * ((frequency + team_number) % 3); cycle++)
            multigrid_cycle(&mesh, 4);
    }
    MPI_Gather(outbox, 192, MPI_BYTE, inbox, 192, MPI_BYTE, 0, WORLD);
    MPI_Comm_free(&mesh.comm);
    MPI_Comm_free(&team);
}

static NOINLINE void run_network(int intervals, double interval_ms)
{
    for (int interval = 0; interval < intervals; interval++) {
        compute(interval_ms);
        MPI_Allgather(outbox, 96, MPI_BYTE, inbox, 96, MPI_BYTE, WORLD);
    }
}

static NOINLINE void rewire_synapses(void)
{
    compute(35.0);
    MPI_Alltoall(outbox, 16 * KIB, MPI_BYTE, inbox, 16 * KIB, MPI_BYTE, WORLD);
    compute(20.0);
}

/* Spiking network that learns. It has a long set-up, quiet and busy spells,
 * rare rewiring, and a short log entry by rank 0 after each trial. */
static NOINLINE void learning_trials(void)
{
    load_input(2 * KIB, 150.0);
    for (int trial = 0; trial < 22; trial++) {
        run_network(3, 2.5);
        run_network(2 + (int)(4 * uniform(105, trial)), 7.0);
        MPI_Reduce(outbox, inbox, 10, MPI_DOUBLE, MPI_SUM, 0, WORLD);
        if (rank == 0)
            compute(0.2);
        if (trial % 9 == 8)
            rewire_synapses();
    }
}

static NOINLINE void swim_and_migrate(struct grid *sea, int tick)
{
    double crowding = 0.4 * sin(0.8 * tick + rank);
    compute(4.0 * (1 + crowding)); /* fish near the edges */
    start_halo(sea, 40 * KIB);
    compute(3.0 + 4.0 * (1 - crowding)); /* fish in the interior */
    finish_halo(sea);
}

/* Fish schools. Each phase is uneven across ranks but the two add up evenly,
 * and the census travels in the background. */
static NOINLINE void fish_schools(void)
{
    struct grid sea = make_grid(WORLD, 1, 1);
    long local_fish = 5000, all_fish;
    compute(7.0);
    for (int tick = 0; tick < 75; tick++) {
        MPI_Request census;
        MPI_Iallreduce(&local_fish, &all_fish, 1, MPI_LONG, MPI_SUM, WORLD, &census);
        swim_and_migrate(&sea, tick);
        MPI_Wait(&census, MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&sea.comm);
}

static double option_ms(int option)
{
    return (option < 30 ? 25.0 : 3.0) * (0.5 + uniform(106, option));
}

/* Option pricing with a master that is meant to idle. The tasks differ widely
 * in length, and the long ones go out first. */
static NOINLINE void option_farm(void)
{
    load_input(8 * KIB, 2.0);
    if (rank == 0)
        serve_tasks(500, 0.01);
    else
        work_on_tasks(option_ms);
    MPI_Barrier(WORLD);
}

/* ---- Choosing a program ---- */

static const struct program {
    const char *name;
    int ranks;
    void (*run)(void);
} programs[] = {
    {"daylight_radiation", 16, daylight_radiation},
    {"squall_line", 12, squall_line},
    {"river_routing", 15, river_routing},
    {"forecast_history", 20, forecast_history},
    {"land_coupling", 15, land_coupling},
    {"aquifer_gmres", 24, aquifer_gmres},
    {"flame_front", 18, flame_front},
    {"species_halos", 6, species_halos},
    {"flamelet_table", 11, flamelet_table},
    {"engine_cylinder", 24, engine_cylinder},
    {"fdtd_absorber", 25, fdtd_absorber},
    {"waveguide_planes", 16, waveguide_planes},
    {"antenna_matrix", 8, antenna_matrix},
    {"radar_multipole", 10, radar_multipole},
    {"dendrite_growth", 16, dendrite_growth},
    {"grain_tracker", 12, grain_tracker},
    {"defect_numbering", 9, defect_numbering},
    {"spinodal_spectral", 16, spinodal_spectral},
    {"cortex_electrodes", 12, cortex_electrodes},
    {"visual_pathway", 7, visual_pathway},
    {"city_outbreak", 14, city_outbreak},
    {"traffic_closures", 10, traffic_closures},
    {"swap_exposure", 17, swap_exposure},
    {"stress_books", 12, stress_books},
    {"flood_maps", 13, flood_maps},
    {"autoignition", 27, autoignition},
    {"cavity_sweep", 12, cavity_sweep},
    {"learning_trials", 32, learning_trials},
    {"fish_schools", 5, fish_schools},
    {"option_farm", 9, option_farm},
};

static const struct program *find_program(const char *name)
{
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        if (strcmp(programs[i].name, name) == 0)
            return &programs[i];
    return NULL;
}

static void print_usage(void)
{
    fprintf(stderr, "usage: programs NAME FAULT, with FAULT 0 or 1 and NAME one of:\n");
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        fprintf(stderr, "  %s (on %d ranks)\n", programs[i].name, programs[i].ranks);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double start = MPI_Wtime();
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    const struct program *program = argc == 3 ? find_program(argv[1]) : NULL;
    if (!program || program->ranks != ranks ||
        (strcmp(argv[2], "0") != 0 && strcmp(argv[2], "1") != 0)) {
        if (rank == 0)
            print_usage();
        MPI_Finalize();
        return 2;
    }
    faulty = argv[2][0] == '1';
    outbox = calloc((size_t)BUFFER_BYTES, 1);
    inbox = calloc((size_t)BUFFER_BYTES, 1);
    if (!outbox || !inbox) {
        fprintf(stderr, "programs: out of memory\n");
        MPI_Abort(WORLD, 1);
    }
    program->run();
    free(outbox);
    free(inbox);
    printf("%.9f\n", MPI_Wtime() - start);
    MPI_Finalize();
    return 0;
}
