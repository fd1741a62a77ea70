/* Uses requests and communicators in the ways that are easy to pair wrongly, and says what it did.
 * A rank numbers its recorded calls from 0. It runs on 4 ranks, and prints:
 *   send RANK BYTES POST COMPLETION
 *   receive RANK BYTES POST COMPLETION SENDER
 *   collective RANK POST COMPLETION ROOT MEMBERS...
 * Every message has a length of its own. */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, ROOM = 1024, TAG = 7, LENGTHS_OF_RANK = 100 };

static int rank, calls, sent;
static char out[ROOM], in[3][ROOM];

#define CALL(...) ((__VA_ARGS__), ++calls)

static int next_length(void)
{
    return rank * LENGTHS_OF_RANK + ++sent;
}

static void report_receive(const MPI_Status *status, int post, int completion)
{
    int bytes;
    MPI_Get_count(status, MPI_BYTE, &bytes);
    printf("receive %d %d %d %d %d\n", rank, bytes, post, completion, bytes / LENGTHS_OF_RANK);
}

static void send_to(int to, MPI_Comm communicator)
{
    int bytes = next_length();
    int call = CALL(MPI_Send(out, bytes, MPI_BYTE, to, TAG, communicator));
    printf("send %d %d %d %d\n", rank, bytes, call, call);
}

static void wait_for_receive(MPI_Request *request, int post)
{
    MPI_Status status;
    int completion = CALL(MPI_Wait(request, &status));
    report_receive(&status, post, completion);
}

/* Like receives are completed in reverse, with a cancelled one posted between them. */
static void complete_out_of_order(int partner)
{
    MPI_Request requests[3];
    int posts[3];
    for (int i = 0; i < 3; i++)
        posts[i] =
            CALL(MPI_Irecv(in[i], ROOM, MPI_BYTE, partner, TAG, MPI_COMM_WORLD, &requests[i]));
    CALL(MPI_Cancel(&requests[1]));
    CALL(MPI_Wait(&requests[1], MPI_STATUS_IGNORE));
    int barrier = CALL(MPI_Barrier(MPI_COMM_WORLD));
    printf("collective %d %d %d -1 0 1 2 3\n", rank, barrier, barrier);
    send_to(partner, MPI_COMM_WORLD);
    send_to(partner, MPI_COMM_WORLD);
    wait_for_receive(&requests[2], posts[2]);
    wait_for_receive(&requests[0], posts[0]);
}

/* The same two ranks and tag on two communicators, received in the other order. */
static void cross_communicators(int partner, MPI_Comm pair, int partner_in_pair)
{
    MPI_Request requests[2];
    int on_pair =
        CALL(MPI_Irecv(in[0], ROOM, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, pair, &requests[0]));
    int on_world =
        CALL(MPI_Irecv(in[1], ROOM, MPI_BYTE, partner, TAG, MPI_COMM_WORLD, &requests[1]));
    send_to(partner, MPI_COMM_WORLD);
    send_to(partner_in_pair, pair);
    wait_for_receive(&requests[0], on_pair);
    wait_for_receive(&requests[1], on_world);
}

static void repeat_persistent(MPI_Comm pair, int partner_in_pair)
{
    MPI_Request requests[2];
    int bytes = next_length();
    CALL(MPI_Recv_init(in[0], ROOM, MPI_BYTE, partner_in_pair, TAG, pair, &requests[0]));
    CALL(MPI_Send_init(out, bytes, MPI_BYTE, partner_in_pair, TAG, pair, &requests[1]));
    for (int i = 0; i < 3; i++) {
        int post = CALL(MPI_Startall(2, requests));
        wait_for_receive(&requests[0], post);
        printf("send %d %d %d %d\n", rank, bytes, post,
               CALL(MPI_Wait(&requests[1], MPI_STATUS_IGNORE)));
    }
    CALL(MPI_Request_free(&requests[0]));
    CALL(MPI_Request_free(&requests[1]));
}

static void overlap_collectives(MPI_Comm pair)
{
    MPI_Request requests[2];
    int numbers[3] = {0};
    int high = rank % 2 + 2; /* the pair's rank 0 */
    int on_pair = CALL(MPI_Ibcast(&numbers[0], 1, MPI_INT, 1, pair, &requests[0]));
    int on_world = CALL(MPI_Iallreduce(&numbers[1], &numbers[2], 1, MPI_INT, MPI_SUM,
                                       MPI_COMM_WORLD, &requests[1]));
    printf("collective %d %d %d -1 0 1 2 3\n", rank, on_world,
           CALL(MPI_Wait(&requests[1], MPI_STATUS_IGNORE)));
    printf("collective %d %d %d %d %d %d\n", rank, on_pair,
           CALL(MPI_Wait(&requests[0], MPI_STATUS_IGNORE)), high - 2, high, high - 2);
    int call = CALL(MPI_Reduce(&numbers[1], &numbers[2], 1, MPI_INT, MPI_SUM, 0, pair));
    printf("collective %d %d %d %d %d %d\n", rank, call, call, high, high, high - 2);
}

int main(int argc, char **argv)
{
    MPI_Comm pair;
    MPI_Init(&argc, &argv);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    CALL(MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &pair));
    int partner = (rank + 2) % RANKS;
    int partner_in_pair = rank / 2;
    complete_out_of_order(partner);
    cross_communicators(partner, pair, partner_in_pair);
    repeat_persistent(pair, partner_in_pair);
    overlap_collectives(pair);
    MPI_Finalize();
    return 0;
}
