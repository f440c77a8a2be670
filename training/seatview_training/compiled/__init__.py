"""Play and learning in compiled code, for the networks `mlp` and `moves` on the processor.

With layers this small, torch spends most of its time between operations. The tests hold these kernels to what
torch computes from the loss in `ppo.py`.
"""
