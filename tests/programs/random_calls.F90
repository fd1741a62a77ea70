! Makes seeded random calls through one of the three Fortran bindings, which BINDING picks, and says what
! it did as random_calls.c does. Usage: random_calls SEED STEPS
#if BINDING == 2008
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif
module traffic
#if BINDING == 2008
  use mpi_f08
#elif BINDING == 90
  use mpi
#endif
  implicit none
#if BINDING == 77
  include 'mpif.h'
#endif
  integer :: me, ranks, e, outgoing(4000) = 0, incoming(4000)
  integer(8) :: state
contains
  integer function below(bound)
    integer, intent(in) :: bound
    state = mod(state * 48271, 2147483647_8)
    below = int(mod(state / 16, int(bound, 8)))
  end function

  ! The ranks of `reversed` count down from the world's last.
  subroutine shift(reversed, tag)
    HANDLE(MPI_Comm), intent(in) :: reversed
    integer, intent(in) :: tag
    HANDLE(MPI_Request) :: requests(2)
    integer :: n, distance, to, from, line
    n = below(1000)
    distance = 1 + below(ranks - 1)
    to = mod(me + distance, ranks)
    from = mod(me + ranks - distance, ranks)
    call MPI_Irecv(incoming, 1000, MPI_INTEGER, MPI_ANY_SOURCE, tag, reversed, requests(1), e)
    requests(2) = MPI_REQUEST_NULL
    if (below(2) == 0) then
      call MPI_Isend(outgoing, n, MPI_INTEGER, ranks - 1 - to, tag, reversed, requests(2), e); line = __LINE__
    else
      call MPI_Ssend(outgoing, n, MPI_INTEGER, ranks - 1 - to, tag, reversed, e); line = __LINE__
    end if
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, e)
    write (7, '(a, 5(1x, i0))') 'sent', me, to, tag, 4 * n, line
    write (7, '(a, 4(1x, i0))') 'received', from, me, tag, 4 * n
  end subroutine

  subroutine collect(reversed)
    HANDLE(MPI_Comm), intent(in) :: reversed
    integer :: n, root
    n = 1 + below(50)
    root = below(ranks)
    if (below(2) == 0) then
      call MPI_Bcast(incoming, n, MPI_INTEGER, ranks - 1 - root, reversed, e)
      write (7, '(a, 4(1x, i0))') 'Bcast', me, root, ranks, merge(4 * n * ranks, 0, me == root)
    else
      call MPI_Allreduce(MPI_IN_PLACE, incoming, n, MPI_INTEGER, MPI_MAX, MPI_COMM_WORLD, e)
      write (7, '(a, 4(1x, i0))') 'Allreduce', me, -1, ranks, 4 * n * ranks
    end if
  end subroutine
end module

program random_calls
  use traffic
  implicit none
  HANDLE(MPI_Comm) :: reversed
  character(32) :: word
  integer :: step, steps
  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, e)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, e)
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -me, reversed, e)
  call get_command_argument(1, word)
  read (word, *) state
  call get_command_argument(2, word)
  read (word, *) steps
  write (word, '(a, i0)') 'report.', me
  open (7, file=word)
  do step = 1, steps
    if (below(2) == 0) then
      call shift(reversed, step)
    else
      call collect(reversed)
    end if
  end do
  close (7)
  call MPI_Finalize(e)
end program
