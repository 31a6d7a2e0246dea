[M2]
#R Swap
#@ @RULE Swap
#@ @TABLE
#@ n_states:3
#@ neighborhood:one
#@+Dimensional
#@ symmetries:none
1 0 1 2 0
2 1 0 0 1
3 2 0 0 0
*$.*$
4 3 0 4 0
