"""The PRISMA 2020 figure: what its boxes say, where they stand, and its text formats."""
