! Prints without flushing, and then waits for ever.
program lastwords
  use mpi
  integer :: error
  call MPI_Init(error)
  print '(a)', 'bad input'
  call sleep(600)
end program
